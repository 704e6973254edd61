"""Running detectors, and keeping what they predict."""
