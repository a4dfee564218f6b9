"""The static site's page on which a student writes a bot and sees its marks."""
