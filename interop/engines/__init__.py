"""Thin drivers for lakesql and the engines that referee it."""
