# The public names. Type checkers read this file, and so does __init__.py.

from .datasets.labelled import LabelledSeries
from .explaining.chance import Chance, chance
from .explaining.class_tables import class_report, confusion_matrix
from .explaining.event_report import event_report
from .explaining.explanation import Explanation, explain
from .inputs.public import as_events, as_segmentation
from .metrics.affiliation import AffiliationF1, AffiliationPrecision, AffiliationRecall
from .metrics.base import (
    BaseEventMetric,
    BaseSegmentationMetric,
    BaseUnsupervisedMetric,
)
from .metrics.boundary import (
    AnnotationError,
    BoundaryF1,
    BoundaryPrecision,
    BoundaryRecall,
    HausdorffDistance,
    MeanBoundaryDistance,
    Pk,
    WindowDiff,
)
from .metrics.catalogue import all_metrics
from .metrics.classes import Accuracy, ClassF1, ClassIoU, CohenKappa
from .metrics.events import (
    DetectionDelay,
    EventF1,
    EventPrecision,
    EventRecall,
    FalseAlarms,
)
from .metrics.nab import NABScore
from .metrics.overlap import Coverage, Covering, EditScore, Purity, SegmentalF1
from .metrics.partition import (
    AdjustedMutualInfo,
    AdjustedRandIndex,
    MatchedAccuracy,
    NormalizedMutualInfo,
    PairwiseF1,
    RandIndex,
)
from .metrics.ranges import RangeF1, RangePrecision, RangeRecall
from .metrics.scoring import as_scorer, score_all
from .metrics.unsupervised import BIC, CalinskiHarabasz, DaviesBouldin, RSquaredIndex
from .model.events import Events
from .model.fit import Fit
from .model.overlay import EventOverlay, Overlay
from .model.segmentation import Segmentation
from .runs.file_format import load_predictions
from .studies.benchmark import benchmark
from .studies.evaluate import evaluate
from .studies.results import BenchmarkResult
from .studies.search import DetectorGridSearch
from .studies.tuned import Tuned

__version__: str
__all__ = [
    "BIC",
    "Accuracy",
    "AdjustedMutualInfo",
    "AdjustedRandIndex",
    "AffiliationF1",
    "AffiliationPrecision",
    "AffiliationRecall",
    "AnnotationError",
    "BaseEventMetric",
    "BaseSegmentationMetric",
    "BaseUnsupervisedMetric",
    "BenchmarkResult",
    "BoundaryF1",
    "BoundaryPrecision",
    "BoundaryRecall",
    "CalinskiHarabasz",
    "Chance",
    "ClassF1",
    "ClassIoU",
    "CohenKappa",
    "Coverage",
    "Covering",
    "DaviesBouldin",
    "DetectionDelay",
    "DetectorGridSearch",
    "EditScore",
    "EventF1",
    "EventOverlay",
    "EventPrecision",
    "EventRecall",
    "Events",
    "Explanation",
    "FalseAlarms",
    "Fit",
    "HausdorffDistance",
    "LabelledSeries",
    "MatchedAccuracy",
    "MeanBoundaryDistance",
    "NABScore",
    "NormalizedMutualInfo",
    "Overlay",
    "PairwiseF1",
    "Pk",
    "Purity",
    "RSquaredIndex",
    "RandIndex",
    "RangeF1",
    "RangePrecision",
    "RangeRecall",
    "SegmentalF1",
    "Segmentation",
    "Tuned",
    "WindowDiff",
    "all_metrics",
    "as_events",
    "as_scorer",
    "as_segmentation",
    "benchmark",
    "chance",
    "class_report",
    "confusion_matrix",
    "evaluate",
    "event_report",
    "explain",
    "load_predictions",
    "score_all",
]
