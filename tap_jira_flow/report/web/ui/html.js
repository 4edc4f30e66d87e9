// Preact's templates. Whatever is put into one becomes text or an attribute's value, never markup.

import { createContext, h } from "preact";
import htm from "#vendor/htm";

export const html = htm.bind(h);

/** True while the page is laid out for paper. */
export const Printing = createContext(false);
