"""Fitting a model to measurements, and how sure the fit is."""
