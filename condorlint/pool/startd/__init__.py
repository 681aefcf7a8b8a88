"""What a startd advertises: its slots, and the policy that the configuration puts in their ads."""
