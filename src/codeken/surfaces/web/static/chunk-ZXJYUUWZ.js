import{K as r}from"./chunk-7BM7WZ7D.js";function e({children:n}){return r("pre",{class:"printed scrolls",tabIndex:0,children:n})}export{e as a};
