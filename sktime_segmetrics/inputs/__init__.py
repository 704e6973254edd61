"""From users' objects to the model. An argument takes four steps, in this order.

1. ``naming`` brings it to one of the ``forms``, with the help of ``tables`` and
   ``labels``. ``series`` gives the axis of ``X``, and ``without_x`` that of a call that
   has none.
2. ``points`` and ``rows`` put it on the axis. ``units`` say what its numbers count,
   ``rulers`` where they fall, and ``placing`` where rows end. A table may raise one of
   the ``questions``.
3. ``segments`` and ``events`` make the two values, which a ``reading`` holds.
4. ``views`` hands a metric the value that it looks at.

``arguments`` takes these steps for the call of a metric, and ``public`` for
``as_segmentation`` and ``as_events``, whose ``keywords`` are checked first. A refusal
at any step goes through ``wording``.

Three files serve only some metrics. ``classes`` checks that two sides' labels can be
compared, ``panels`` reads several series, and ``shuffled`` speeds up cluster labels.
"""
