"""Problems whose states are points in a box."""
