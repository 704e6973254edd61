"""The public names, which the package hands out."""

from sktime_segmetrics.datasets.series import LabelledSeries
from sktime_segmetrics.explaining.chance import Chance, chance
from sktime_segmetrics.explaining.explanation import Explanation, explain
from sktime_segmetrics.explaining.report import event_report
from sktime_segmetrics.explaining.tables import class_report, confusion_matrix
from sktime_segmetrics.inputs.public import as_events, as_segmentation
from sktime_segmetrics.metrics.affiliation import (
    AffiliationF1,
    AffiliationPrecision,
    AffiliationRecall,
)
from sktime_segmetrics.metrics.base import (
    BaseEventMetric,
    BaseSegmentationMetric,
    BaseUnsupervisedMetric,
)
from sktime_segmetrics.metrics.boundary import (
    AnnotationError,
    BoundaryF1,
    BoundaryPrecision,
    BoundaryRecall,
    HausdorffDistance,
    MeanBoundaryDistance,
    Pk,
    WindowDiff,
)
from sktime_segmetrics.metrics.catalogue import all_metrics
from sktime_segmetrics.metrics.classes import Accuracy, ClassF1, ClassIoU, CohenKappa
from sktime_segmetrics.metrics.events import (
    DetectionDelay,
    EventF1,
    EventPrecision,
    EventRecall,
    FalseAlarms,
)
from sktime_segmetrics.metrics.nab import NABScore
from sktime_segmetrics.metrics.overlap import (
    Coverage,
    Covering,
    EditScore,
    Purity,
    SegmentalF1,
)
from sktime_segmetrics.metrics.partition import (
    AdjustedMutualInfo,
    AdjustedRandIndex,
    MatchedAccuracy,
    NormalizedMutualInfo,
    PairwiseF1,
    RandIndex,
)
from sktime_segmetrics.metrics.ranges import RangeF1, RangePrecision, RangeRecall
from sktime_segmetrics.metrics.scoring import as_scorer, score_all
from sktime_segmetrics.metrics.unsupervised import (
    BIC,
    CalinskiHarabasz,
    DaviesBouldin,
    RSquaredIndex,
)
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.fit import Fit
from sktime_segmetrics.model.overlay import EventOverlay, Overlay
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.runs.saving import load_predictions
from sktime_segmetrics.studies.benchmark import benchmark
from sktime_segmetrics.studies.evaluate import evaluate
from sktime_segmetrics.studies.results import BenchmarkResult
from sktime_segmetrics.studies.search import DetectorGridSearch
from sktime_segmetrics.studies.tuned import Tuned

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
