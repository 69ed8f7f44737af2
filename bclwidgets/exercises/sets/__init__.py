"""The exercises of each part of the course: their cases, hints and usual mistakes."""
