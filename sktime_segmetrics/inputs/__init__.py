"""From users' objects to the model.

::

    object --parse--> form --place, build--> Segmentation | Events --> metric
                       |                      |                      |
                       +--> doubts            +--> doubts            +--> doubts

Start with ``arguments.read_arguments``, which reads the arguments of a metric's call.
It parses each, and hands it to ``read_form.read``. That returns a ``reading.Reading``,
and the readings of one call make a ``case.Case``. Each step has a folder.

1. ``parsing`` brings an object to one of the plain ``forms``: ``Points``, ``Labels`` or
   ``Rows``. It also gives the axis of ``X``.
2. ``placing`` puts a form on the axis. It settles what the numbers count, and looks up
   where they then fall. Without ``X``, it infers the axis. Labels need no placing.
3. ``building`` makes the two values. If placing or building fails, the reading keeps
   the error until a metric wants that value.

These steps are the path. It refuses input that has no reading, such as overlapping
rows, or floats without a unit on an index of times. Input that has a reading, but may
be meant otherwise, is the matter of the folder ``doubts``. They see each form, the rows
once they are built, and all sides of the call before a metric gets them. A doubt may
raise an error, and never changes a value.

``public`` has ``as_segmentation`` and ``as_events``, whose ``keywords`` are checked
first. ``labels`` says which labels are the same, and ``comparable`` whether those of
two sides can be compared. ``fold_rows`` finds the rows of a fold of a
cross-validation.

To accept a new kind of object, add a branch to ``parsing.objects.parse`` that returns
one of the forms, and add its type to ``forms.SegmentationLike``. For rows, choose the
origin whose conventions it follows, from the table at ``forms.RowsOrigin``.
"""
