"""The web app. Its Python side holds no rules and draws nothing: it answers the requests of the page."""
