"""Our answers to the open questions of Remark 6.2 and Section 7."""
