//! The stack, input, mail, faults and pictures: what lies between scenes.
