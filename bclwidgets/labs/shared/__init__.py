"""The plots, controls and settings that several labs use."""
