"""How the site's statements are written, and where HTCondor reads them otherwise than they look."""
