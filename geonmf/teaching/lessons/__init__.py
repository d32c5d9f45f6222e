"""One file a lesson. A file that defines LESSON here needs no other edit to appear in the app."""
