"""The definitions behind the joker rules. The referee judges by them, and the solver searches by them."""
