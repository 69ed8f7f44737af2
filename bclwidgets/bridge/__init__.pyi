from .landscape import BRIDGE_PRIOR as BRIDGE_PRIOR
from .landscape import ConceptLandscape as ConceptLandscape
from .run import ConceptRun as ConceptRun
from .simulation import DURATION as DURATION
from .simulation import OPENING as OPENING
from .simulation import START as START
from .simulation import simulate_concept as simulate_concept
from .simulation import simulate_concept_in_pieces as simulate_concept_in_pieces
