import{u as e,v as n}from"./chunk-7BM7WZ7D.js";function r(){return{ref:e("ref")||void 0,depth:n("depth",0)||void 0,kinds:e("kinds")||void 0,tests:!!e("tests")}}export{r as a};
