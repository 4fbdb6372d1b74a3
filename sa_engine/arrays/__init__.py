"""Problems whose state is an array. They share one compiled walker."""
