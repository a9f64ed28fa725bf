"""One module for each tab."""

from codeken.surfaces.dashboard.pane import Pane
from codeken.surfaces.dashboard.tabs.cost import CostPane
from codeken.surfaces.dashboard.tabs.discover import DiscoverPane
from codeken.surfaces.dashboard.tabs.doctor import DoctorPane
from codeken.surfaces.dashboard.tabs.egress import EgressPane
from codeken.surfaces.dashboard.tabs.filters import FiltersPane
from codeken.surfaces.dashboard.tabs.findings import FindingsPane
from codeken.surfaces.dashboard.tabs.gain import GainPane
from codeken.surfaces.dashboard.tabs.graph import GraphPane
from codeken.surfaces.dashboard.tabs.prompt import PromptPane
from codeken.surfaces.dashboard.tabs.search import SearchPane
from codeken.surfaces.dashboard.tabs.secrets import SecretsPane
from codeken.surfaces.dashboard.tabs.status import StatusPane
from codeken.surfaces.dashboard.tabs.studio import StudioPane
from codeken.surfaces.dashboard.tabs.tokenmap import TokenMapPane

TABS: dict[str, type[Pane]] = {
    "status": StatusPane,
    "search": SearchPane,
    "findings": FindingsPane,
    "gain": GainPane,
    "cost": CostPane,
    "filters": FiltersPane,
    "studio": StudioPane,
    "discover": DiscoverPane,
    "secrets": SecretsPane,
    "egress": EgressPane,
    "prompt": PromptPane,
    "graph": GraphPane,
    "tokenmap": TokenMapPane,
    "doctor": DoctorPane,
}
