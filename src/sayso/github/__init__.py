"""A thin GitHub client."""
