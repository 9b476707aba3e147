"""The requests of each screen of the app. Each is a function from the site and a request to JSON data."""
