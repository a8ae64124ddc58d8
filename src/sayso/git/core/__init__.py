"""Calling git, and reading and making its trees and commits."""
