"""Joins the firmware's modules into a few units, which load faster and take less heap."""
