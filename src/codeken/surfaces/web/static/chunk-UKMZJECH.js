import{v as e,w as n}from"./chunk-ZICLZNFD.js";function r(){return{ref:e("ref")||void 0,depth:n("depth",0)||void 0,kinds:e("kinds")||void 0,tests:!!e("tests")}}export{r as a};
