"""Whether two sites mean the same."""
