"""What all pages and API calls share: the frame, input, paging and refusals."""
