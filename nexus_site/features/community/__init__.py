"""What users show to each other: visibility, likes and follows, profiles and moderation."""
