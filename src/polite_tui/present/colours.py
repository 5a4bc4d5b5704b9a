"""The labels' colours, the same on screen and on paper."""

# After Okabe and Ito's hues for colour-blind readers, at a lightness that reads on black and on white.
COLOURS = ("#d0700a", "#2f8adb", "#159a72", "#c2569b", "#97890b", "#8a72e0", "#dc4f3a", "#1a97a8")
