"""What each colour means, in every lab. The hues are Okabe and Ito's colour-blind-safe set."""

# The browser replaces these two with the theme's text and background colours.
INK = "#212122"
PAPER = "#fffffe"

LEARNED = "#1479bd"  # what the learner believes or does
GIVEN = "#e69f00"  # examples and labels
RIVAL = "#cc79a7"  # the other learner in a comparison
GREY = "#8c8c8c"  # priors, truths, contours and guides

KINETIC = "#d55e00"
POTENTIAL = "#56b4e9"
DISSIPATED = "#a0a0a0"
SUPPLIED = "#009e73"

# One colour and one dash for each of several like things, such as weights.
SERIES = [
    (LEARNED, "solid"),
    (INK, "dashed"),
    (LEARNED, "dotted"),
    (INK, "solid"),
    (LEARNED, "dashdot"),
    (INK, "dotted"),
]

# A quantity from 0 to 1, as LEARNED over the theme's background.
SHADES = [f"{LEARNED}{alpha:02x}" for alpha in range(0, 256, 5)]
