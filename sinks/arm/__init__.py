"""Moving an arm, and letting it be guided, safely."""
