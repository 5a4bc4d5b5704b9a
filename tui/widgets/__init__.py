"""Every tab and dialog is made of these widgets."""
