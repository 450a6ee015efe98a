// The workroom's allowances, in millimetres.

export const SEAM = 15;
export const CURVE = 10;  // necks, armholes and crotches, where a wider one would pull
export const SMALL = 8;   // collars, cuffs and other parts that are bagged out
export const ZIP = 20;
export const HEM = 30;
