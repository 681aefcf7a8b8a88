"""The ClassAd language and its file formats."""
