"""Say in words what a change does, for findings, questions and drafted subjects.

The words hold only paths, names, numbers, booleans and versions. They never hold a line of the diff, a string's value,
or any value under a name that suggests a secret.
"""
