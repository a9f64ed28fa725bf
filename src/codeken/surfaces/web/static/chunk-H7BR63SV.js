import{K as r}from"./chunk-DS536GDT.js";function e({children:n}){return r("pre",{class:"printed scrolls",tabIndex:0,children:n})}export{e as a};
