        .eqv    CANVAS_BYTES 8
