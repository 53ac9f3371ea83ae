"""Operations on a tensor's header, which leave its elements alone."""
