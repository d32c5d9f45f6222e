"""The panels of the page "Your network". Nothing of an upload leaves its visitor's session."""
