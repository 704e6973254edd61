"""The command ``segmetrics``: it turns files into frames, and options into keywords.

``main`` starts with ``parser``. Then ``command`` runs the study, and ``output`` shows
it. For that, ``study.read_files`` takes each path through these steps:

1. ``files`` opens each file as a frame. ``text`` has the rules for separators, headers
   and comments, and ``text_checks`` the questions about those.
2. ``tables`` finds the columns that the options name. It puts the files of one path
   together as one ``Table``, with a column that names the series of each row.
3. ``series`` says which series there are, and ``lengths`` how long each is.
4. ``keywords`` turns the options into the keywords that fit a table.
5. The library's ``from_panel`` reads the truth, and ``split_predictions`` the others.

``options`` says which option holds for which side. ``checks`` has the command's own
questions about tables, and ``summary`` the lines that say how each was read. What the
cells of a table mean is the library's matter alone.
"""
