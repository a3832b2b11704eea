"""What all kinds of result share: the certificate's envelope, the result's base, and reports."""
