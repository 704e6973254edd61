"""The command ``segmetrics``.

``main`` parses the options, and ``command`` runs the study and prints it. In between,
``to_study.read_files`` takes the files through these steps:

==========  ================  ===================================================
value       made in           what it is
==========  ================  ===================================================
Sheet       ``loading``       the table in one file
Loaded      ``loading``       the sheets of one path on the command line
Side        ``sides``         the same, split by series. The data is one too
Part        ``sides``         the rows of one side for one series, or one class
Form        ``to_keywords``   a part as the library's reader has parsed it
Reading     ``to_study``      that form on the series' axis, ready to be scored
Account     ``accounts``      what the output says about one part
==========  ================  ===================================================

``which_series`` says which series there are, and ``find_x`` how long each is.
``text_doubts`` and ``table_doubts`` hold the command's own questions. As in the
library, a doubt is named after what it suspects, and raises an error or does nothing.

A *log* is a table whose rows each last until the next starts, as ``--end none`` says.
``sides.sides_of`` has the rule for that option.
"""
