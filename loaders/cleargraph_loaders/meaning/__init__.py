"""What values mean, apart from how they are spelled: text, fingerprints, scopes and units."""
