"""Tools for players: test suites, game reviews, and ways to show what a search did."""
