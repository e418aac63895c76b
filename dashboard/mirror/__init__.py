"""Our copy of the server: its list of banks, their trees and their pages, and the poller that keeps them current."""
