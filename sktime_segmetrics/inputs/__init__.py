"""From users' objects to the model.

::

    object --parse--> Points | Labels | Rows --place, build--> Segmentation | Events
                               |
                               +--> doubts: each stays silent, or asks one question

Start with ``arguments.read_arguments``, which reads the arguments of a metric's call.
It parses each, and hands it to ``read.read``. That returns a ``reading.Reading``.

1. **Parse.** ``parse`` brings an object to one of the plain ``forms``, with
   ``parse_tables`` for rows. ``series`` gives the axis of ``X``, and ``without_x`` that
   of a call that has none.
2. **Place.** ``place_points`` and ``place_rows`` put a form on the axis. ``units`` says
   what its numbers count, and ``rulers`` where they then fall. Labels need no placing.
3. **Build.** ``build_segments`` and ``build_events`` make the two values.

These steps are the path. It refuses only what cannot be right. Whatever may be right or
wrong is in the list of ``doubts``, and none of those changes a value.

``public`` has ``as_segmentation`` and ``as_events``, whose ``keywords`` are checked
first. ``labels`` says which labels are the same, and ``classes`` whether those of two
sides can be compared. ``panels`` splits several series, and ``folds`` finds the rows of
a fold of a cross-validation.

To accept a new kind of object, add a branch to ``parse.parse`` that returns one of the
forms. Nothing else needs to know about it.
"""
