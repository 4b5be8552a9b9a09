"""Thin drivers for lakesql and the engines that referee it. Each returns rows as lakesql's JSON spells them."""
