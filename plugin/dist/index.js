var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __commonJS = (cb, mod) => function __require() {
  try {
    return mod || (0, cb[__getOwnPropNames(cb)[0]])((mod = { exports: {} }).exports, mod), mod.exports;
  } catch (e) {
    throw mod = 0, e;
  }
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
  // If the importer is in node compatibility mode or this is not an ESM
  // file that has been converted to a CommonJS file using a Babel-
  // compatible transform (i.e. "__esModule" has not been set), then set
  // "default" to the CommonJS "module.exports" for node compatibility.
  isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
  mod
));

// node_modules/json-rpc-2.0/dist/models.js
var require_models = __commonJS({
  "node_modules/json-rpc-2.0/dist/models.js"(exports) {
    "use strict";
    var __extends = exports && exports.__extends || /* @__PURE__ */ (function() {
      var extendStatics = function(d, b) {
        extendStatics = Object.setPrototypeOf || { __proto__: [] } instanceof Array && function(d2, b2) {
          d2.__proto__ = b2;
        } || function(d2, b2) {
          for (var p in b2) if (Object.prototype.hasOwnProperty.call(b2, p)) d2[p] = b2[p];
        };
        return extendStatics(d, b);
      };
      return function(d, b) {
        if (typeof b !== "function" && b !== null)
          throw new TypeError("Class extends value " + String(b) + " is not a constructor or null");
        extendStatics(d, b);
        function __() {
          this.constructor = d;
        }
        d.prototype = b === null ? Object.create(b) : (__.prototype = b.prototype, new __());
      };
    })();
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.createJSONRPCNotification = exports.createJSONRPCRequest = exports.createJSONRPCSuccessResponse = exports.createJSONRPCErrorResponse = exports.JSONRPCErrorCode = exports.JSONRPCErrorException = exports.isJSONRPCResponses = exports.isJSONRPCResponse = exports.isJSONRPCRequests = exports.isJSONRPCRequest = exports.isJSONRPCID = exports.JSONRPC = void 0;
    exports.JSONRPC = "2.0";
    var isJSONRPCID = function(id) {
      return typeof id === "string" || typeof id === "number" || id === null;
    };
    exports.isJSONRPCID = isJSONRPCID;
    var isJSONRPCRequest = function(payload) {
      return payload.jsonrpc === exports.JSONRPC && payload.method !== void 0 && payload.result === void 0 && payload.error === void 0;
    };
    exports.isJSONRPCRequest = isJSONRPCRequest;
    var isJSONRPCRequests = function(payload) {
      return Array.isArray(payload) && payload.every(exports.isJSONRPCRequest);
    };
    exports.isJSONRPCRequests = isJSONRPCRequests;
    var isJSONRPCResponse = function(payload) {
      return payload.jsonrpc === exports.JSONRPC && payload.id !== void 0 && (payload.result !== void 0 || payload.error !== void 0);
    };
    exports.isJSONRPCResponse = isJSONRPCResponse;
    var isJSONRPCResponses = function(payload) {
      return Array.isArray(payload) && payload.every(exports.isJSONRPCResponse);
    };
    exports.isJSONRPCResponses = isJSONRPCResponses;
    var createJSONRPCError = function(code, message, data) {
      var error = { code, message };
      if (data != null) {
        error.data = data;
      }
      return error;
    };
    var JSONRPCErrorException = (
      /** @class */
      (function(_super) {
        __extends(JSONRPCErrorException2, _super);
        function JSONRPCErrorException2(message, code, data) {
          var _this = _super.call(this, message) || this;
          Object.setPrototypeOf(_this, JSONRPCErrorException2.prototype);
          _this.code = code;
          _this.data = data;
          return _this;
        }
        JSONRPCErrorException2.prototype.toObject = function() {
          return createJSONRPCError(this.code, this.message, this.data);
        };
        return JSONRPCErrorException2;
      })(Error)
    );
    exports.JSONRPCErrorException = JSONRPCErrorException;
    var JSONRPCErrorCode;
    (function(JSONRPCErrorCode2) {
      JSONRPCErrorCode2[JSONRPCErrorCode2["ParseError"] = -32700] = "ParseError";
      JSONRPCErrorCode2[JSONRPCErrorCode2["InvalidRequest"] = -32600] = "InvalidRequest";
      JSONRPCErrorCode2[JSONRPCErrorCode2["MethodNotFound"] = -32601] = "MethodNotFound";
      JSONRPCErrorCode2[JSONRPCErrorCode2["InvalidParams"] = -32602] = "InvalidParams";
      JSONRPCErrorCode2[JSONRPCErrorCode2["InternalError"] = -32603] = "InternalError";
    })(JSONRPCErrorCode = exports.JSONRPCErrorCode || (exports.JSONRPCErrorCode = {}));
    var createJSONRPCErrorResponse = function(id, code, message, data) {
      return {
        jsonrpc: exports.JSONRPC,
        id,
        error: createJSONRPCError(code, message, data)
      };
    };
    exports.createJSONRPCErrorResponse = createJSONRPCErrorResponse;
    var createJSONRPCSuccessResponse = function(id, result) {
      return {
        jsonrpc: exports.JSONRPC,
        id,
        result: result !== null && result !== void 0 ? result : null
      };
    };
    exports.createJSONRPCSuccessResponse = createJSONRPCSuccessResponse;
    var createJSONRPCRequest = function(id, method, params) {
      return {
        jsonrpc: exports.JSONRPC,
        id,
        method,
        params
      };
    };
    exports.createJSONRPCRequest = createJSONRPCRequest;
    var createJSONRPCNotification = function(method, params) {
      return {
        jsonrpc: exports.JSONRPC,
        method,
        params
      };
    };
    exports.createJSONRPCNotification = createJSONRPCNotification;
  }
});

// node_modules/json-rpc-2.0/dist/internal.js
var require_internal = __commonJS({
  "node_modules/json-rpc-2.0/dist/internal.js"(exports) {
    "use strict";
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.DefaultErrorCode = void 0;
    exports.DefaultErrorCode = 0;
  }
});

// node_modules/json-rpc-2.0/dist/client.js
var require_client = __commonJS({
  "node_modules/json-rpc-2.0/dist/client.js"(exports) {
    "use strict";
    var __awaiter = exports && exports.__awaiter || function(thisArg, _arguments, P, generator) {
      function adopt(value) {
        return value instanceof P ? value : new P(function(resolve3) {
          resolve3(value);
        });
      }
      return new (P || (P = Promise))(function(resolve3, reject) {
        function fulfilled(value) {
          try {
            step(generator.next(value));
          } catch (e) {
            reject(e);
          }
        }
        function rejected(value) {
          try {
            step(generator["throw"](value));
          } catch (e) {
            reject(e);
          }
        }
        function step(result) {
          result.done ? resolve3(result.value) : adopt(result.value).then(fulfilled, rejected);
        }
        step((generator = generator.apply(thisArg, _arguments || [])).next());
      });
    };
    var __generator = exports && exports.__generator || function(thisArg, body) {
      var _ = { label: 0, sent: function() {
        if (t[0] & 1) throw t[1];
        return t[1];
      }, trys: [], ops: [] }, f, y, t, g;
      return g = { next: verb(0), "throw": verb(1), "return": verb(2) }, typeof Symbol === "function" && (g[Symbol.iterator] = function() {
        return this;
      }), g;
      function verb(n) {
        return function(v) {
          return step([n, v]);
        };
      }
      function step(op) {
        if (f) throw new TypeError("Generator is already executing.");
        while (g && (g = 0, op[0] && (_ = 0)), _) try {
          if (f = 1, y && (t = op[0] & 2 ? y["return"] : op[0] ? y["throw"] || ((t = y["return"]) && t.call(y), 0) : y.next) && !(t = t.call(y, op[1])).done) return t;
          if (y = 0, t) op = [op[0] & 2, t.value];
          switch (op[0]) {
            case 0:
            case 1:
              t = op;
              break;
            case 4:
              _.label++;
              return { value: op[1], done: false };
            case 5:
              _.label++;
              y = op[1];
              op = [0];
              continue;
            case 7:
              op = _.ops.pop();
              _.trys.pop();
              continue;
            default:
              if (!(t = _.trys, t = t.length > 0 && t[t.length - 1]) && (op[0] === 6 || op[0] === 2)) {
                _ = 0;
                continue;
              }
              if (op[0] === 3 && (!t || op[1] > t[0] && op[1] < t[3])) {
                _.label = op[1];
                break;
              }
              if (op[0] === 6 && _.label < t[1]) {
                _.label = t[1];
                t = op;
                break;
              }
              if (t && _.label < t[2]) {
                _.label = t[2];
                _.ops.push(op);
                break;
              }
              if (t[2]) _.ops.pop();
              _.trys.pop();
              continue;
          }
          op = body.call(thisArg, _);
        } catch (e) {
          op = [6, e];
          y = 0;
        } finally {
          f = t = 0;
        }
        if (op[0] & 5) throw op[1];
        return { value: op[0] ? op[1] : void 0, done: true };
      }
    };
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.JSONRPCClient = void 0;
    var models_1 = require_models();
    var internal_1 = require_internal();
    var JSONRPCClient2 = (
      /** @class */
      (function() {
        function JSONRPCClient3(_send, createID) {
          this._send = _send;
          this.createID = createID;
          this.idToResolveMap = /* @__PURE__ */ new Map();
          this.id = 0;
        }
        JSONRPCClient3.prototype._createID = function() {
          if (this.createID) {
            return this.createID();
          } else {
            return ++this.id;
          }
        };
        JSONRPCClient3.prototype.timeout = function(delay, overrideCreateJSONRPCErrorResponse) {
          var _this = this;
          if (overrideCreateJSONRPCErrorResponse === void 0) {
            overrideCreateJSONRPCErrorResponse = function(id) {
              return (0, models_1.createJSONRPCErrorResponse)(id, internal_1.DefaultErrorCode, "Request timeout");
            };
          }
          var timeoutRequest = function(ids, request) {
            var timeoutID = setTimeout(function() {
              ids.forEach(function(id) {
                var resolve3 = _this.idToResolveMap.get(id);
                if (resolve3) {
                  _this.idToResolveMap.delete(id);
                  resolve3(overrideCreateJSONRPCErrorResponse(id));
                }
              });
            }, delay);
            return request().then(function(result) {
              clearTimeout(timeoutID);
              return result;
            }, function(error) {
              clearTimeout(timeoutID);
              return Promise.reject(error);
            });
          };
          var requestAdvanced = function(request, clientParams) {
            var ids = (!Array.isArray(request) ? [request] : request).map(function(request2) {
              return request2.id;
            }).filter(isDefinedAndNonNull);
            return timeoutRequest(ids, function() {
              return _this.requestAdvanced(request, clientParams);
            });
          };
          return {
            request: function(method, params, clientParams) {
              var id = _this._createID();
              return timeoutRequest([id], function() {
                return _this.requestWithID(method, params, clientParams, id);
              });
            },
            requestAdvanced: function(request, clientParams) {
              return requestAdvanced(request, clientParams);
            }
          };
        };
        JSONRPCClient3.prototype.request = function(method, params, clientParams) {
          return this.requestWithID(method, params, clientParams, this._createID());
        };
        JSONRPCClient3.prototype.requestWithID = function(method, params, clientParams, id) {
          return __awaiter(this, void 0, void 0, function() {
            var request, response;
            return __generator(this, function(_a) {
              switch (_a.label) {
                case 0:
                  request = (0, models_1.createJSONRPCRequest)(id, method, params);
                  return [4, this.requestAdvanced(request, clientParams)];
                case 1:
                  response = _a.sent();
                  if (response.result !== void 0 && !response.error) {
                    return [2, response.result];
                  } else if (response.result === void 0 && response.error) {
                    return [2, Promise.reject(new models_1.JSONRPCErrorException(response.error.message, response.error.code, response.error.data))];
                  } else {
                    return [2, Promise.reject(new Error("An unexpected error occurred"))];
                  }
                  return [
                    2
                    /*return*/
                  ];
              }
            });
          });
        };
        JSONRPCClient3.prototype.requestAdvanced = function(requests, clientParams) {
          var _this = this;
          var areRequestsOriginallyArray = Array.isArray(requests);
          if (!Array.isArray(requests)) {
            requests = [requests];
          }
          var requestsWithID = requests.filter(function(request) {
            return isDefinedAndNonNull(request.id);
          });
          var promises = requestsWithID.map(function(request) {
            return new Promise(function(resolve3) {
              return _this.idToResolveMap.set(request.id, resolve3);
            });
          });
          var promise = Promise.all(promises).then(function(responses) {
            if (areRequestsOriginallyArray || !responses.length) {
              return responses;
            } else {
              return responses[0];
            }
          });
          return this.send(areRequestsOriginallyArray ? requests : requests[0], clientParams).then(function() {
            return promise;
          }, function(error) {
            requestsWithID.forEach(function(request) {
              _this.receive((0, models_1.createJSONRPCErrorResponse)(request.id, internal_1.DefaultErrorCode, error && error.message || "Failed to send a request"));
            });
            return promise;
          });
        };
        JSONRPCClient3.prototype.notify = function(method, params, clientParams) {
          var request = (0, models_1.createJSONRPCNotification)(method, params);
          this.send(request, clientParams).then(void 0, function() {
            return void 0;
          });
        };
        JSONRPCClient3.prototype.send = function(payload, clientParams) {
          return __awaiter(this, void 0, void 0, function() {
            return __generator(this, function(_a) {
              return [2, this._send(payload, clientParams)];
            });
          });
        };
        JSONRPCClient3.prototype.rejectAllPendingRequests = function(message) {
          this.idToResolveMap.forEach(function(resolve3, id) {
            return resolve3((0, models_1.createJSONRPCErrorResponse)(id, internal_1.DefaultErrorCode, message));
          });
          this.idToResolveMap.clear();
        };
        JSONRPCClient3.prototype.receive = function(responses) {
          var _this = this;
          if (!Array.isArray(responses)) {
            responses = [responses];
          }
          responses.forEach(function(response) {
            var resolve3 = _this.idToResolveMap.get(response.id);
            if (resolve3) {
              _this.idToResolveMap.delete(response.id);
              resolve3(response);
            }
          });
        };
        return JSONRPCClient3;
      })()
    );
    exports.JSONRPCClient = JSONRPCClient2;
    var isDefinedAndNonNull = function(value) {
      return value !== void 0 && value !== null;
    };
  }
});

// node_modules/json-rpc-2.0/dist/interfaces.js
var require_interfaces = __commonJS({
  "node_modules/json-rpc-2.0/dist/interfaces.js"(exports) {
    "use strict";
    Object.defineProperty(exports, "__esModule", { value: true });
  }
});

// node_modules/json-rpc-2.0/dist/server.js
var require_server = __commonJS({
  "node_modules/json-rpc-2.0/dist/server.js"(exports) {
    "use strict";
    var __awaiter = exports && exports.__awaiter || function(thisArg, _arguments, P, generator) {
      function adopt(value) {
        return value instanceof P ? value : new P(function(resolve3) {
          resolve3(value);
        });
      }
      return new (P || (P = Promise))(function(resolve3, reject) {
        function fulfilled(value) {
          try {
            step(generator.next(value));
          } catch (e) {
            reject(e);
          }
        }
        function rejected(value) {
          try {
            step(generator["throw"](value));
          } catch (e) {
            reject(e);
          }
        }
        function step(result) {
          result.done ? resolve3(result.value) : adopt(result.value).then(fulfilled, rejected);
        }
        step((generator = generator.apply(thisArg, _arguments || [])).next());
      });
    };
    var __generator = exports && exports.__generator || function(thisArg, body) {
      var _ = { label: 0, sent: function() {
        if (t[0] & 1) throw t[1];
        return t[1];
      }, trys: [], ops: [] }, f, y, t, g;
      return g = { next: verb(0), "throw": verb(1), "return": verb(2) }, typeof Symbol === "function" && (g[Symbol.iterator] = function() {
        return this;
      }), g;
      function verb(n) {
        return function(v) {
          return step([n, v]);
        };
      }
      function step(op) {
        if (f) throw new TypeError("Generator is already executing.");
        while (g && (g = 0, op[0] && (_ = 0)), _) try {
          if (f = 1, y && (t = op[0] & 2 ? y["return"] : op[0] ? y["throw"] || ((t = y["return"]) && t.call(y), 0) : y.next) && !(t = t.call(y, op[1])).done) return t;
          if (y = 0, t) op = [op[0] & 2, t.value];
          switch (op[0]) {
            case 0:
            case 1:
              t = op;
              break;
            case 4:
              _.label++;
              return { value: op[1], done: false };
            case 5:
              _.label++;
              y = op[1];
              op = [0];
              continue;
            case 7:
              op = _.ops.pop();
              _.trys.pop();
              continue;
            default:
              if (!(t = _.trys, t = t.length > 0 && t[t.length - 1]) && (op[0] === 6 || op[0] === 2)) {
                _ = 0;
                continue;
              }
              if (op[0] === 3 && (!t || op[1] > t[0] && op[1] < t[3])) {
                _.label = op[1];
                break;
              }
              if (op[0] === 6 && _.label < t[1]) {
                _.label = t[1];
                t = op;
                break;
              }
              if (t && _.label < t[2]) {
                _.label = t[2];
                _.ops.push(op);
                break;
              }
              if (t[2]) _.ops.pop();
              _.trys.pop();
              continue;
          }
          op = body.call(thisArg, _);
        } catch (e) {
          op = [6, e];
          y = 0;
        } finally {
          f = t = 0;
        }
        if (op[0] & 5) throw op[1];
        return { value: op[0] ? op[1] : void 0, done: true };
      }
    };
    var __spreadArray = exports && exports.__spreadArray || function(to, from, pack) {
      if (pack || arguments.length === 2) for (var i = 0, l = from.length, ar; i < l; i++) {
        if (ar || !(i in from)) {
          if (!ar) ar = Array.prototype.slice.call(from, 0, i);
          ar[i] = from[i];
        }
      }
      return to.concat(ar || Array.prototype.slice.call(from));
    };
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.JSONRPCServer = exports.createMethodNotFoundResponse = exports.createInvalidRequestResponse = void 0;
    var models_1 = require_models();
    var internal_1 = require_internal();
    var createParseErrorResponse = function() {
      return (0, models_1.createJSONRPCErrorResponse)(null, models_1.JSONRPCErrorCode.ParseError, "Parse error");
    };
    var createInvalidRequestResponse = function(request) {
      return (0, models_1.createJSONRPCErrorResponse)((0, models_1.isJSONRPCID)(request.id) ? request.id : null, models_1.JSONRPCErrorCode.InvalidRequest, "Invalid Request");
    };
    exports.createInvalidRequestResponse = createInvalidRequestResponse;
    var createMethodNotFoundResponse = function(id) {
      return (0, models_1.createJSONRPCErrorResponse)(id, models_1.JSONRPCErrorCode.MethodNotFound, "Method not found");
    };
    exports.createMethodNotFoundResponse = createMethodNotFoundResponse;
    var JSONRPCServer = (
      /** @class */
      (function() {
        function JSONRPCServer2(options) {
          if (options === void 0) {
            options = {};
          }
          var _a;
          this.mapErrorToJSONRPCErrorResponse = defaultMapErrorToJSONRPCErrorResponse;
          this.handleMethodNotFound = defaultHandleMethodNotFound;
          this.nameToMethodMap = /* @__PURE__ */ new Map();
          this.middleware = null;
          this.errorListener = (_a = options.errorListener) !== null && _a !== void 0 ? _a : console.warn;
        }
        JSONRPCServer2.prototype.hasMethod = function(name2) {
          return this.nameToMethodMap.has(name2);
        };
        JSONRPCServer2.prototype.addMethod = function(name2, method) {
          this.addMethodAdvanced(name2, this.toJSONRPCMethod(method));
        };
        JSONRPCServer2.prototype.removeMethod = function(name2) {
          this.nameToMethodMap.delete(name2);
        };
        JSONRPCServer2.prototype.toJSONRPCMethod = function(method) {
          return function(request, serverParams) {
            var response = method(request.params, serverParams);
            return Promise.resolve(response).then(function(result) {
              return mapResultToJSONRPCResponse(request.id, result);
            });
          };
        };
        JSONRPCServer2.prototype.addMethodAdvanced = function(name2, method) {
          this.nameToMethodMap.set(name2, method);
        };
        JSONRPCServer2.prototype.receiveJSON = function(json, serverParams) {
          var request = this.tryParseRequestJSON(json);
          if (request) {
            return this.receive(request, serverParams);
          } else {
            return Promise.resolve(createParseErrorResponse());
          }
        };
        JSONRPCServer2.prototype.tryParseRequestJSON = function(json) {
          try {
            return JSON.parse(json);
          } catch (_a) {
            return null;
          }
        };
        JSONRPCServer2.prototype.receive = function(request, serverParams) {
          if (Array.isArray(request)) {
            return this.receiveMultiple(request, serverParams);
          } else {
            return this.receiveSingle(request, serverParams);
          }
        };
        JSONRPCServer2.prototype.receiveMultiple = function(requests, serverParams) {
          return __awaiter(this, void 0, void 0, function() {
            var responses;
            var _this = this;
            return __generator(this, function(_a) {
              switch (_a.label) {
                case 0:
                  if (requests.length === 0) {
                    return [2, (0, models_1.createJSONRPCErrorResponse)(null, models_1.JSONRPCErrorCode.InvalidRequest, "Invalid Request")];
                  }
                  return [4, Promise.all(requests.map(function(request) {
                    return _this.receiveSingle(request, serverParams);
                  }))];
                case 1:
                  responses = _a.sent().filter(isNonNull);
                  if (responses.length === 1) {
                    return [2, responses[0]];
                  } else if (responses.length) {
                    return [2, responses];
                  } else {
                    return [2, null];
                  }
                  return [
                    2
                    /*return*/
                  ];
              }
            });
          });
        };
        JSONRPCServer2.prototype.receiveSingle = function(request, serverParams) {
          return __awaiter(this, void 0, void 0, function() {
            var method, response;
            return __generator(this, function(_a) {
              switch (_a.label) {
                case 0:
                  method = this.nameToMethodMap.get(request.method);
                  if (!!(0, models_1.isJSONRPCRequest)(request)) return [3, 1];
                  return [2, (0, exports.createInvalidRequestResponse)(request)];
                case 1:
                  return [4, this.callMethod(method, request, serverParams)];
                case 2:
                  response = _a.sent();
                  return [2, mapResponse(request, response)];
              }
            });
          });
        };
        JSONRPCServer2.prototype.applyMiddleware = function() {
          var middlewares = [];
          for (var _i = 0; _i < arguments.length; _i++) {
            middlewares[_i] = arguments[_i];
          }
          if (this.middleware) {
            this.middleware = this.combineMiddlewares(__spreadArray([
              this.middleware
            ], middlewares, true));
          } else {
            this.middleware = this.combineMiddlewares(middlewares);
          }
        };
        JSONRPCServer2.prototype.combineMiddlewares = function(middlewares) {
          if (!middlewares.length) {
            return null;
          } else {
            return middlewares.reduce(this.middlewareReducer);
          }
        };
        JSONRPCServer2.prototype.middlewareReducer = function(prevMiddleware, nextMiddleware) {
          return function(next, request, serverParams) {
            return prevMiddleware(function(request2, serverParams2) {
              return nextMiddleware(next, request2, serverParams2);
            }, request, serverParams);
          };
        };
        JSONRPCServer2.prototype.callMethod = function(method, request, serverParams) {
          var _this = this;
          var callMethod = function(request2, serverParams2) {
            if (method) {
              return method(request2, serverParams2);
            } else {
              return _this.handleMethodNotFound(request2, serverParams2);
            }
          };
          var onError = function(error) {
            _this.errorListener('An unexpected error occurred while executing "'.concat(request.method, '" JSON-RPC method:'), error);
            return Promise.resolve(_this.mapErrorToJSONRPCErrorResponseIfNecessary(request.id, error));
          };
          try {
            return (this.middleware || noopMiddleware)(callMethod, request, serverParams).then(void 0, onError);
          } catch (error) {
            return onError(error);
          }
        };
        JSONRPCServer2.prototype.mapErrorToJSONRPCErrorResponseIfNecessary = function(id, error) {
          if (id !== void 0) {
            return this.mapErrorToJSONRPCErrorResponse(id, error);
          } else {
            return null;
          }
        };
        return JSONRPCServer2;
      })()
    );
    exports.JSONRPCServer = JSONRPCServer;
    var isNonNull = function(value) {
      return value !== null;
    };
    var noopMiddleware = function(next, request, serverParams) {
      return next(request, serverParams);
    };
    var mapResultToJSONRPCResponse = function(id, result) {
      if (id !== void 0) {
        return (0, models_1.createJSONRPCSuccessResponse)(id, result);
      } else {
        return null;
      }
    };
    var defaultMapErrorToJSONRPCErrorResponse = function(id, error) {
      var _a;
      var message = (_a = error === null || error === void 0 ? void 0 : error.message) !== null && _a !== void 0 ? _a : "An unexpected error occurred";
      var code = internal_1.DefaultErrorCode;
      var data;
      if (error instanceof models_1.JSONRPCErrorException) {
        code = error.code;
        data = error.data;
      }
      return (0, models_1.createJSONRPCErrorResponse)(id, code, message, data);
    };
    var defaultHandleMethodNotFound = function(request) {
      return __awaiter(void 0, void 0, void 0, function() {
        return __generator(this, function(_a) {
          if (request.id !== void 0) {
            return [2, (0, exports.createMethodNotFoundResponse)(request.id)];
          } else {
            return [2, null];
          }
          return [
            2
            /*return*/
          ];
        });
      });
    };
    var mapResponse = function(request, response) {
      if (response) {
        return response;
      } else if (request.id !== void 0) {
        return (0, models_1.createJSONRPCErrorResponse)(request.id, models_1.JSONRPCErrorCode.InternalError, "Internal error");
      } else {
        return null;
      }
    };
  }
});

// node_modules/json-rpc-2.0/dist/server-and-client.js
var require_server_and_client = __commonJS({
  "node_modules/json-rpc-2.0/dist/server-and-client.js"(exports) {
    "use strict";
    var __awaiter = exports && exports.__awaiter || function(thisArg, _arguments, P, generator) {
      function adopt(value) {
        return value instanceof P ? value : new P(function(resolve3) {
          resolve3(value);
        });
      }
      return new (P || (P = Promise))(function(resolve3, reject) {
        function fulfilled(value) {
          try {
            step(generator.next(value));
          } catch (e) {
            reject(e);
          }
        }
        function rejected(value) {
          try {
            step(generator["throw"](value));
          } catch (e) {
            reject(e);
          }
        }
        function step(result) {
          result.done ? resolve3(result.value) : adopt(result.value).then(fulfilled, rejected);
        }
        step((generator = generator.apply(thisArg, _arguments || [])).next());
      });
    };
    var __generator = exports && exports.__generator || function(thisArg, body) {
      var _ = { label: 0, sent: function() {
        if (t[0] & 1) throw t[1];
        return t[1];
      }, trys: [], ops: [] }, f, y, t, g;
      return g = { next: verb(0), "throw": verb(1), "return": verb(2) }, typeof Symbol === "function" && (g[Symbol.iterator] = function() {
        return this;
      }), g;
      function verb(n) {
        return function(v) {
          return step([n, v]);
        };
      }
      function step(op) {
        if (f) throw new TypeError("Generator is already executing.");
        while (g && (g = 0, op[0] && (_ = 0)), _) try {
          if (f = 1, y && (t = op[0] & 2 ? y["return"] : op[0] ? y["throw"] || ((t = y["return"]) && t.call(y), 0) : y.next) && !(t = t.call(y, op[1])).done) return t;
          if (y = 0, t) op = [op[0] & 2, t.value];
          switch (op[0]) {
            case 0:
            case 1:
              t = op;
              break;
            case 4:
              _.label++;
              return { value: op[1], done: false };
            case 5:
              _.label++;
              y = op[1];
              op = [0];
              continue;
            case 7:
              op = _.ops.pop();
              _.trys.pop();
              continue;
            default:
              if (!(t = _.trys, t = t.length > 0 && t[t.length - 1]) && (op[0] === 6 || op[0] === 2)) {
                _ = 0;
                continue;
              }
              if (op[0] === 3 && (!t || op[1] > t[0] && op[1] < t[3])) {
                _.label = op[1];
                break;
              }
              if (op[0] === 6 && _.label < t[1]) {
                _.label = t[1];
                t = op;
                break;
              }
              if (t && _.label < t[2]) {
                _.label = t[2];
                _.ops.push(op);
                break;
              }
              if (t[2]) _.ops.pop();
              _.trys.pop();
              continue;
          }
          op = body.call(thisArg, _);
        } catch (e) {
          op = [6, e];
          y = 0;
        } finally {
          f = t = 0;
        }
        if (op[0] & 5) throw op[1];
        return { value: op[0] ? op[1] : void 0, done: true };
      }
    };
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.JSONRPCServerAndClient = void 0;
    var models_1 = require_models();
    var JSONRPCServerAndClient = (
      /** @class */
      (function() {
        function JSONRPCServerAndClient2(server, client, options) {
          if (options === void 0) {
            options = {};
          }
          var _a;
          this.server = server;
          this.client = client;
          this.errorListener = (_a = options.errorListener) !== null && _a !== void 0 ? _a : console.warn;
        }
        JSONRPCServerAndClient2.prototype.applyServerMiddleware = function() {
          var _a;
          var middlewares = [];
          for (var _i = 0; _i < arguments.length; _i++) {
            middlewares[_i] = arguments[_i];
          }
          (_a = this.server).applyMiddleware.apply(_a, middlewares);
        };
        JSONRPCServerAndClient2.prototype.hasMethod = function(name2) {
          return this.server.hasMethod(name2);
        };
        JSONRPCServerAndClient2.prototype.addMethod = function(name2, method) {
          this.server.addMethod(name2, method);
        };
        JSONRPCServerAndClient2.prototype.addMethodAdvanced = function(name2, method) {
          this.server.addMethodAdvanced(name2, method);
        };
        JSONRPCServerAndClient2.prototype.removeMethod = function(name2) {
          this.server.removeMethod(name2);
        };
        JSONRPCServerAndClient2.prototype.timeout = function(delay) {
          return this.client.timeout(delay);
        };
        JSONRPCServerAndClient2.prototype.request = function(method, params, clientParams) {
          return this.client.request(method, params, clientParams);
        };
        JSONRPCServerAndClient2.prototype.requestAdvanced = function(jsonRPCRequest, clientParams) {
          return this.client.requestAdvanced(jsonRPCRequest, clientParams);
        };
        JSONRPCServerAndClient2.prototype.notify = function(method, params, clientParams) {
          this.client.notify(method, params, clientParams);
        };
        JSONRPCServerAndClient2.prototype.rejectAllPendingRequests = function(message) {
          this.client.rejectAllPendingRequests(message);
        };
        JSONRPCServerAndClient2.prototype.receiveAndSend = function(payload, serverParams, clientParams) {
          return __awaiter(this, void 0, void 0, function() {
            var response, message;
            return __generator(this, function(_a) {
              switch (_a.label) {
                case 0:
                  if (!((0, models_1.isJSONRPCResponse)(payload) || (0, models_1.isJSONRPCResponses)(payload))) return [3, 1];
                  this.client.receive(payload);
                  return [3, 4];
                case 1:
                  if (!((0, models_1.isJSONRPCRequest)(payload) || (0, models_1.isJSONRPCRequests)(payload))) return [3, 3];
                  return [4, this.server.receive(payload, serverParams)];
                case 2:
                  response = _a.sent();
                  if (response) {
                    return [2, this.client.send(response, clientParams)];
                  }
                  return [3, 4];
                case 3:
                  message = "Received an invalid JSON-RPC message";
                  this.errorListener(message, payload);
                  return [2, Promise.reject(new Error(message))];
                case 4:
                  return [
                    2
                    /*return*/
                  ];
              }
            });
          });
        };
        return JSONRPCServerAndClient2;
      })()
    );
    exports.JSONRPCServerAndClient = JSONRPCServerAndClient;
  }
});

// node_modules/json-rpc-2.0/dist/index.js
var require_dist = __commonJS({
  "node_modules/json-rpc-2.0/dist/index.js"(exports) {
    "use strict";
    var __createBinding = exports && exports.__createBinding || (Object.create ? (function(o, m, k, k2) {
      if (k2 === void 0) k2 = k;
      var desc = Object.getOwnPropertyDescriptor(m, k);
      if (!desc || ("get" in desc ? !m.__esModule : desc.writable || desc.configurable)) {
        desc = { enumerable: true, get: function() {
          return m[k];
        } };
      }
      Object.defineProperty(o, k2, desc);
    }) : (function(o, m, k, k2) {
      if (k2 === void 0) k2 = k;
      o[k2] = m[k];
    }));
    var __exportStar = exports && exports.__exportStar || function(m, exports2) {
      for (var p in m) if (p !== "default" && !Object.prototype.hasOwnProperty.call(exports2, p)) __createBinding(exports2, m, p);
    };
    Object.defineProperty(exports, "__esModule", { value: true });
    __exportStar(require_client(), exports);
    __exportStar(require_interfaces(), exports);
    __exportStar(require_models(), exports);
    __exportStar(require_server(), exports);
    __exportStar(require_server_and_client(), exports);
  }
});

// plugin/bridge/dsh/controls.ts
import { setTimeout as sleep } from "node:timers/promises";

// plugin/bridge/report.ts
var write = (line) => process.stderr.write(`${line}
`);
function say(line) {
  write(`[Repeat Guard] ${line.replace(new RegExp("\\p{Cc}+", "gu"), " ")}`);
}
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
var faults = /* @__PURE__ */ new Map();
function faultWarnings() {
  return [...faults.values()];
}
function reportFault(place, error) {
  if (faults.has(place)) return;
  const cause = messageOf(error);
  const en = `${place} failed, and the turn goes on without it: ${cause}`;
  faults.set(place, { en, zh: `插件内部出错（${place}），已跳过这一步，回合照常进行：${cause}` });
  say(en);
}
function safely(place, work) {
  try {
    return work();
  } catch (error) {
    reportFault(place, error);
    return void 0;
  }
}

// plugin/bridge/shared/command.ts
var COMMAND = {
  name: "repeat-guard",
  description: "Show what the guard did, or switch it for this session · 查看或开关复读打断"
};
var STARTING = { en: "Repeat Guard: starting, not guarding yet", zh: "复读打断：正在启动，尚未开始守护" };
var DOWN = { en: "Repeat Guard: engine down", zh: "复读打断：引擎未运行" };
async function answerCommand(engine, session, input) {
  const typed = { session, input: input.slice(0, 100) };
  const reply = await engine.connection?.requestAside("session/command", typed).catch(() => void 0);
  if (reply) return { ...reply, text: [reply.text, ...faultWarnings().flatMap(both)].join("\n") };
  const status = await engine.status();
  const reasons = "reason" in status && status.reason ? [status.reason] : [];
  return { failed: true, text: [status.state === "starting" ? STARTING : DOWN, ...reasons].flatMap(both).join("\n") };
}
function both({ en, zh }) {
  return [en, zh];
}

// plugin/bridge/dsh/host.ts
import { readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
function compactionOf(ctx, agent) {
  return ctx.get("agentPresets")?.serviceFor(agent, "compaction") ?? ctx.get("compaction");
}
function activeGoal(ctx, agent) {
  const goal = ctx.get("goals")?.get(agent);
  return goal?.phase === "active" && goal.activation === "armed" ? { id: goal.id, revision: goal.revision } : void 0;
}
function isWaiting(ctx, agent) {
  const { id } = agent.session;
  const jobs = [id, agent].flatMap((caller) => ctx.get("jobs")?.list(caller) ?? []);
  if (jobs.some((job) => job.status === "running" && (job.owner ?? job.ownerSession) === id)) return true;
  const isChild = ({ session: { header } }) => header.origin === "subagent" && header.parentSession === id;
  return (ctx.get("agents")?.list() ?? []).some(
    (other) => isChild(other) && (other.status === "running" || isWaiting(ctx, other))
  );
}
function trustedEnvironment(ctx) {
  const launch = ctx.get("launchEnvironment");
  const trusted = Object.entries(process.env).map(
    ([name2, value]) => launch?.get(name2)?.source === "project-env" ? [name2, launch.getFrom(name2, ["user-env"])?.value] : [name2, value]
  );
  return Object.fromEntries(trusted);
}
function hostFacts(ctx) {
  const profile = ctx.get("profileContext");
  return {
    dshVersion: dshVersion(profile?.installAnchor),
    profile: profile?.name ?? (ctx.baseUrl ? basename(fileURLToPath(ctx.baseUrl)) : void 0)
  };
}
function dshVersion(installAnchor) {
  try {
    const path = installAnchor ?? join(dirname(realpathSync(process.argv[1] ?? "")), "..", "package.json");
    const { name: name2, version } = JSON.parse(readFileSync(path, "utf8"));
    return name2 === "@deepseek-ai/dsh" ? version : void 0;
  } catch {
    return void 0;
  }
}
function servePage(ctx, answer) {
  ctx.inject(["connection"], ({ connection }) => {
    if (!connection.fetch) {
      connection.rpc.handle("/repeat-guard", (_endpoint, payload) => answer(payload), { authority: "loopback" });
      return;
    }
    connection.fetch.register({
      path: "/api/repeat-guard/call",
      methods: ["POST"],
      requestBody: "buffered",
      async fetch(request) {
        const body = await request.json().catch(() => void 0);
        if (typeof body?.rpcId !== "string") return new Response("expected a client-request", { status: 400 });
        return Response.json({ type: "server-response", rpcId: body.rpcId, result: await answer(body.payload) });
      }
    });
  });
}

// plugin/bridge/shared/signatures.ts
var FIELD_NAME = /^reasoning(_content|_text)?$/;
function signatureFor(text, signature) {
  if (FIELD_NAME.test(signature)) return signature;
  try {
    const details = JSON.parse(signature);
    const isPlain = details.length > 0 && details.every((detail) => detail.type === "reasoning.text" && !detail.signature);
    return isPlain ? JSON.stringify([{ ...details[0], id: void 0, text }]) : void 0;
  } catch {
    return void 0;
  }
}
function signsHistory(provider, model, api) {
  return /claude|anthropic/i.test(`${provider}/${model}`) || api !== void 0 && api !== "openai-completions";
}

// plugin/bridge/shared/thinking.ts
function offSaysNothing({ api, compat, thinkingLevelMap }) {
  return api === "openai-completions" && (compat?.thinkingFormat ?? "openai") === "openai" && !thinkingLevelMap?.off;
}

// plugin/bridge/engine/batcher.ts
var BATCH_MS = 10;
var MAX_REQUEST_UNITS = 1 << 18;
var Batcher = class {
  #waiting = /* @__PURE__ */ new Set();
  #timer;
  sendSoon(feed) {
    this.#waiting.add(feed);
    this.#timer ??= setTimeout(() => {
      this.#timer = void 0;
      const feeds = [...this.#waiting].filter(({ connection }) => connection.alive);
      this.#waiting.clear();
      void send(feeds);
    }, BATCH_MS).unref();
  }
  /** Resolves once all of this stream's text so far is judged, or the engine has failed. */
  sendNow(feed) {
    return send([feed]);
  }
  forget(feed) {
    this.#waiting.delete(feed);
  }
};
function send(feeds) {
  let last = Promise.resolve();
  let pieces = [];
  let unitsLeft = MAX_REQUEST_UNITS;
  for (const feed of feeds) {
    for (const source of feed.sources.values()) {
      for (let end = safeEnd(source.unsent); end > 0; end = safeEnd(source.unsent)) {
        if (end > unitsLeft) {
          last = judge(pieces);
          pieces = [];
          unitsLeft = MAX_REQUEST_UNITS;
        }
        const { block, where, tool, unsent } = source;
        pieces.push({ feed, part: { stream: feed.id, block, where, tool, text: unsent.slice(0, end) } });
        source.unsent = unsent.slice(end);
        unitsLeft -= end;
      }
    }
  }
  return pieces.length > 0 ? judge(pieces) : last;
}
function safeEnd(text) {
  const end = Math.min(text.length, MAX_REQUEST_UNITS);
  return (text.charCodeAt(end - 1) & 64512) === 55296 ? end - 1 : end;
}
async function judge(pieces) {
  try {
    const reply = await pieces[0]?.feed.connection.request("step/parts", { parts: pieces.map(({ part }) => part) });
    for (const [position, remedy] of Object.entries(reply?.remedies ?? {}))
      pieces[Number(position)]?.feed.propose(remedy);
  } catch {
  }
  for (const { feed, part } of pieces) feed.unjudged -= part.text.length;
}

// plugin/bridge/shared/texts.ts
import { createHash } from "node:crypto";
var UNREAD_UNITS = { user: 128 << 10, other: 256 << 10 };
var CALL_BYTES = 256 << 10;
var LAST_LINE_BYTES = 200;
var PLACEHOLDER = "…";
function isBlank(text) {
  return ["", PLACEHOLDER].includes(text.trim());
}
function bothEnds(text, units) {
  const half = units >> 1;
  return text.length <= units ? text : `${text.slice(0, half)}
${text.slice(text.length - half)}`;
}
function bounded(text) {
  if (Buffer.byteLength(text) <= CALL_BYTES) return text;
  const trimmed = text.trim();
  const lastLine = trimmed.slice(trimmed.lastIndexOf("\n") + 1);
  const digest = createHash("sha256").update(text).digest("hex");
  return `#x${digest}
${Buffer.byteLength(lastLine) > LAST_LINE_BYTES ? "" : lastLine}`;
}
function sound(remedy) {
  if (!remedy) return void 0;
  const { notice, rewrite, refusal, hold } = remedy;
  const required = notice ? [notice.id, notice.summary, ...notice.parts?.map((part) => part?.text) ?? [void 0]] : [];
  const optional = [rewrite?.answer, rewrite?.closing, refusal, hold].filter((text) => text !== void 0);
  return [...required, ...optional].every((text) => typeof text === "string" && text !== "") ? remedy : void 0;
}
function noticeTexts({ parts }, reasoning = "") {
  return parts.filter(({ recap }) => !recap || !isBlank(reasoning)).map(({ text, recap }) => recap ? `${text}${reasoning}

` : text);
}
function unreadHistory({ idOf, quote }, all, readUpTo) {
  const unitsLeft = { ...UNREAD_UNITS };
  const messages = [];
  let upTo;
  for (const message of all.slice(all.findLastIndex((read) => idOf(read) === readUpTo) + 1).reverse()) {
    const quoted = quote(message);
    const share = quoted?.source === "user" ? "user" : "other";
    if (!quoted || unitsLeft[share] <= 0) continue;
    upTo ??= idOf(message);
    const text = bothEnds(quoted.text, unitsLeft[share]);
    unitsLeft[share] -= text.length + 64;
    messages.push({ source: quoted.source, text });
  }
  return upTo === void 0 ? void 0 : { messages: messages.reverse(), upTo };
}

// plugin/bridge/shared/cleaning.ts
var BATCH = { units: 32 << 10, blocks: 2e3 };
var Cleaning = class {
  #session;
  #shape;
  /** By message id: the new texts of its blocks. */
  #judged = /* @__PURE__ */ new Map();
  #spent = /* @__PURE__ */ new Set();
  #inForce = false;
  constructor(session, shape2) {
    this.#session = session;
    this.#shape = shape2;
  }
  /** Cleans further if `opened` asks. With no word from the engine, the edits so far stay in force. */
  async update(messages, opened, stop) {
    if (opened) this.#inForce = opened.sendCleaned === true;
    if (!opened?.cleanLoops && !opened?.cleanNotices) return;
    const { length } = this.applyTo(messages);
    if (opened.cleanNotices) this.#dropNotices(messages);
    const trimmed = opened.cleanLoops && await this.#findLoops(messages, stop);
    if (!trimmed && this.applyTo(messages).length === length) this.#session.noEffect();
  }
  /** For when the provider has refused the cleaned history. */
  forget() {
    this.#judged.clear();
    this.#spent.clear();
  }
  /** Returns the same array if there is nothing to change. */
  applyTo(messages) {
    if (!this.#inForce || this.#judged.size + this.#spent.size === 0) return messages;
    const { idOf, isReply, hasRecap, join: join4 } = this.#shape;
    const latestFirst = [];
    for (let n = messages.length - 1; n >= 0; n--) {
      const message = this.#edited(messages[n]);
      const [before, after] = [messages[n - 1], latestFirst.at(-1)];
      if (!this.#spent.has(idOf(message)) || !before || !after) latestFirst.push(message);
      else if (!isReply(before) || !isReply(after)) {
        if (hasRecap(message)) latestFirst.push(message);
      } else {
        const joined = join4(this.#edited(before), after, hasRecap(message));
        if (!joined) latestFirst.push(message);
        else {
          latestFirst[latestFirst.length - 1] = joined;
          n--;
        }
      }
    }
    const cleaned = latestFirst.reverse();
    return cleaned.every((message, n) => message === messages[n]) ? messages : cleaned;
  }
  #edited(message) {
    const texts = this.#judged.get(this.#shape.idOf(message));
    return texts?.some(Boolean) ? this.#shape.withWords(message, texts) : message;
  }
  /** A notice is spent once the model has replied to it. */
  #dropNotices(messages) {
    const { idOf, isReply, isOurs } = this.#shape;
    const answered = messages.slice(0, Math.max(messages.findLastIndex(isReply), 0));
    for (const message of answered) if (isOurs(message)) this.#spent.add(idOf(message));
  }
  /** The request waits for all of it: edits that came late would cost the cache twice. Returns whether any were made. */
  async #findLoops(messages, stop) {
    const { idOf, isReply, wordsOf } = this.#shape;
    const fresh = messages.filter((message) => isReply(message) && !this.#judged.has(idOf(message)));
    const pieces = new Map(fresh.map((reply) => [idOf(reply), wordsOf(reply).map(piecesOf)]));
    const withoutLoops = /* @__PURE__ */ new Map();
    const { engine, id: session } = this.#session;
    for (const blocks of batches([...pieces.values()].flat(2))) {
      const found = await engine.connection?.request("history/clean", { session, blocks }).catch(() => void 0);
      if (!found || stop?.aborted) return false;
      for (const [position, text] of Object.entries(found.texts)) withoutLoops.set(blocks[Number(position)], text);
    }
    for (const [id, blocks] of pieces) {
      const texts = blocks.map((own) => {
        if (!own.some((piece) => withoutLoops.has(piece))) return void 0;
        const text = own.map((piece) => withoutLoops.get(piece) ?? piece.text).join("");
        return isBlank(text) ? PLACEHOLDER : text;
      });
      this.#judged.set(id, texts);
    }
    return withoutLoops.size > 0;
  }
};
function joinWords(texts) {
  return texts.filter((text, n) => !isBlank(text) && !texts.slice(n + 1).some((later) => later.includes(text))).join("\n\n");
}
function piecesOf(block) {
  const pieces = [];
  for (let rest = block?.text; block && rest; ) {
    const end = rest.length > MAX_REQUEST_UNITS ? safeEnd(rest) : rest.length;
    pieces.push({ where: block.where, text: rest.slice(0, end) });
    rest = rest.slice(end);
  }
  return pieces;
}
function* batches(pieces) {
  let batch = [];
  let units = 0;
  for (const piece of pieces) {
    batch.push(piece);
    units += piece.text.length;
    if (units < BATCH.units && batch.length < BATCH.blocks) continue;
    yield batch;
    [batch, units] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

// plugin/bridge/dsh/replay.ts
var REPLY_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
var BLOCK_TYPES = { reasoning: "reasoning", answer: "text", arguments: "tool-call" };
function isSigned(state) {
  const vouches = ([key, value]) => (key === "redacted" || /signature$/i.test(key)) && Boolean(value) && !(key === "thinkingSignature" ? signatureFor("", String(value)) : REPLY_ID.test(String(value)));
  return state?.blocks?.some((block) => Object.entries(block).some(vouches)) === true;
}
function exampleIn({ provider, model, messages }) {
  const shows = (state) => state?.response?.provider === provider && state.response.model === model && !state.response.guessed && (reasoningOf(state) !== void 0 || isSigned(state));
  return messages.findLast(({ source }) => shows(source.replayState))?.source.replayState;
}
function stateFor(blocks, request, own) {
  const { provider, model } = request;
  const signature = (reasoningOf(own) ?? reasoningOf(exampleIn(request)))?.thinkingSignature;
  const stopReason = blocks.some(({ where }) => where === "arguments") ? "toolUse" : "stop";
  const guessed = !signature && blocks.some(({ where }) => where === "reasoning");
  const content = blocks.map(({ where, text }) => ({ type: BLOCK_TYPES[where], text }));
  return {
    response: { kind: "pi-ai", version: 2, api: "openai-completions", provider, model, stopReason, guessed },
    blocks: statesOf(content, [{ type: "reasoning", thinkingSignature: signature || "reasoning_content" }])
  };
}
function withoutGuesses({ model, messages }, example) {
  const known = isSigned(example) ? void 0 : reasoningOf(example);
  const isWrong = ({ source: { replayState } }) => replayState?.response?.guessed === true && replayState.response.model === model && known?.thinkingSignature !== "reasoning_content";
  if (!messages.some(isWrong)) return messages;
  return messages.map((reply) => {
    if (!isWrong(reply)) return reply;
    return known ? withContent(reply, reply.content, [known]) : { ...reply, source: { ...reply.source, replayState: void 0 } };
  });
}
function withContent(reply, content, preferred = []) {
  const { replayState } = reply.source;
  if (!replayState?.blocks) return { ...reply, content };
  const blocks = statesOf(content, [...preferred, ...replayState.blocks]);
  return { ...reply, content, source: { ...reply.source, replayState: { ...replayState, blocks } } };
}
function join2(stopped, next, neededRecap) {
  const states = [next.source.replayState, stopped.source.replayState];
  const isWords = ({ type }) => type === "reasoning" || type === "text";
  if (states.some(isSigned) || !stopped.content.every(isWords)) return void 0;
  const both2 = [...stopped.content, ...next.content];
  const words = ["reasoning", "text"].flatMap((type) => {
    const said = joinWords(both2.filter((block) => block.type === type).map((block) => block.text ?? ""));
    return said || next.content.some((block) => block.type === type) ? [{ type, text: said || PLACEHOLDER }] : [];
  });
  const carriers = states[0] ? states.flatMap((state) => reasoningOf(state) ?? []) : [];
  const throughPiAi = neededRecap || states.some((state) => state?.response?.kind === "pi-ai");
  if (throughPiAi && words[0]?.type === "reasoning" && carriers.length === 0) return void 0;
  return withContent(next, [...words, ...next.content.filter((block) => !isWords(block))], carriers);
}
function reasoningOf(state) {
  return state?.blocks?.find(({ type }) => type === "reasoning");
}
function statesOf(content, known) {
  const calls = known.filter(({ type }) => type === "tool-call");
  return content.map(({ type, text = "" }) => {
    const state = (type === "tool-call" ? calls.shift() : known.find((state2) => state2.type === type)) ?? { type };
    const { thinkingSignature } = state;
    return thinkingSignature ? { ...state, thinkingSignature: signatureFor(text, thinkingSignature) } : state;
  });
}

// plugin/bridge/dsh/route.ts
var NAME_UNITS = 85;
async function routeOf(ctx, request, hasFormat42) {
  const llm = ctx.get("llm");
  if (!llm) throw new Error("this dsh has no `llm` service");
  const { provider, model: id, messages, signal } = request;
  const { name: name2, reasoning } = await llm.resolveModelInfo(provider, id, signal).catch(() => void 0) ?? {};
  const entry = llm.listConfigurableProviders().find((entry2) => entry2.provider === provider);
  const isPiAi = entry !== void 0 && (entry.settingsNs.includes("pi-ai") || entry.settingsPath[0] === "providers");
  const piAi = llm.adapters?.get(provider)?.adapter.current?.().models?.getModel?.(provider, id);
  const api = piAi?.api ?? messages.findLast(({ source }) => source.replayState)?.source.replayState?.response?.api;
  const signs = signsHistory(provider, id, api);
  const plain = isPiAi && api !== void 0 && !signs && !isSigned(exampleIn(request));
  const effort = request.reasoningEffort ?? reasoning?.defaultEffort ?? (isPiAi ? "off" : void 0);
  const efforts = reasoning?.efforts ?? [];
  const hasSwitch = efforts.length > 1 && efforts.some(({ id: id2 }) => id2 === "off") && !(piAi && offSaysNothing(piAi));
  const canChange = llm.adapterStream !== void 0;
  return {
    model: { id: id.slice(0, NAME_UNITS), provider: provider.slice(0, NAME_UNITS), name: name2?.slice(0, NAME_UNITS) },
    plain,
    host: {
      // A reply with no replay state is foreign to pi-ai. Older hosts send its reasoning as text, and newer ones not at all.
      dropsReasoning: isPiAi && !plain && hasFormat42,
      mayDemandSignature: isPiAi,
      canEditHistory: canChange && !signs,
      canTurnThinkingOff: canChange && hasSwitch && effort !== "off"
    }
  };
}
async function catalogOf(ctx) {
  const llm = ctx.get("llm");
  const hasFormat42 = ctx.get("profileContext") !== void 0;
  const canCompact = (ctx.get("agentPresets") ?? ctx.get("compaction")) !== void 0;
  const lists = (llm?.listProviders() ?? []).map(async ({ id: provider }) => {
    const listed = await llm?.listModels(provider).catch(() => void 0) ?? [];
    return Promise.all(listed.map(({ id }) => routeOf(ctx, { provider, model: id, messages: [] }, hasFormat42)));
  });
  const models = (await Promise.all(lists)).flat().map(({ model, host }) => ({ ...model, host: { ...host, canCompact } }));
  const chosen = ctx.get("agentDefaultModel")?.currentSelection();
  return { models, defaultModel: chosen && (await routeOf(ctx, { ...chosen, messages: [] }, hasFormat42)).model };
}

// plugin/bridge/dsh/controls.ts
var CATALOG_WITHIN_MS = 2e3;
function offerControls(ctx, engine) {
  servePage(ctx, (payload) => answerPage(ctx, engine, payload));
  ctx.inject(["commands"], ({ commands }) => {
    commands.register({
      ...COMMAND,
      input: { hint: "[on|off]" },
      async handler({ agent, rawInput }) {
        const { failed, text } = await answerCommand(engine, agent.session.id, rawInput);
        return { kind: failed ? "error" : "success", text };
      }
    });
  });
}
async function answerPage(ctx, engine, payload) {
  try {
    const { method, params } = payload ?? {};
    if (typeof method !== "string") throw new Error("expected {method, params}");
    const session = params?.session ? String(params.session).slice(0, 80) : void 0;
    const catalog = await Promise.race([catalogOf(ctx), sleep(CATALOG_WITHIN_MS, void 0, { ref: false })]).catch(
      (error) => reportFault("listing the models", error)
    );
    const listed = { models: void 0, defaultModel: void 0, ...catalog };
    if (method === "status") {
      const lang = params?.lang === "zh" || params?.lang === "en" ? params.lang : void 0;
      return { ok: true, value: await engine.status({ session, lang, ...listed }) };
    }
    const { connection } = engine;
    if (!connection) throw new Error("the engine is not running");
    const asked = method === "switch" ? connection.request("session/switch", { session: session ?? "", off: params?.off === true }) : connection.requestAside(`page/${method}`, { ...params, ...listed });
    return { ok: true, value: await asked };
  } catch (error) {
    return { ok: false, error: { code: "internal", message: messageOf(error), details: {} } };
  }
}

// manifest.json
var manifest_default = {
  name: "dsh-repeat-guard-go",
  version: "0.3.0",
  protocol: "3.0.0",
  dsh: ">=0.1.0-rc.8 <0.4.0-0",
  hooks: ["llm/stream", "agent/turn-stopping", "agent.steer", "tools/pre-execute", "tools/post-execute"]
};

// plugin/bridge/dsh/messages.ts
var SUMMARY_UNITS = 120;
var WHERE = {
  reasoning: "reasoning",
  text: "answer",
  "tool-call": "arguments"
};
function hasFormat4(session) {
  return session.header.version >= 4;
}
function noticeMessage(session, notice, reasoning) {
  const form = { form: "notice", summary: notice.summary.slice(0, SUMMARY_UNITS).replace(/[\ud800-\udbff]$/, "") };
  return {
    id: notice.id,
    role: "user",
    content: noticeTexts(notice, reasoning).map((text) => ({ type: "text", text })),
    source: hasFormat4(session) ? { kind: `plugin:${manifest_default.name}`, ...form } : { kind: "plugin", plugin: manifest_default.name, ...form }
  };
}
function sourceOf({ kind, plugin }) {
  return kind === "plugin" ? `plugin:${plugin}` : kind;
}
function isDshReminder({ source }) {
  return sourceOf(source).endsWith("repeat-tool-reminder");
}
function textOf(content = []) {
  return content.map((block) => block.text ?? textOf(block.content)).join("\n");
}
var shape = {
  idOf: ({ id }) => id,
  quote: ({ role, source, content }) => role === "user" || role === "tool" ? { source: sourceOf(source), text: textOf(content) } : void 0,
  isReply: ({ role }) => role === "assistant",
  isOurs: ({ source }) => sourceOf(source) === `plugin:${manifest_default.name}`,
  hasRecap: ({ content }) => content.length > 1,
  wordsOf: (reply) => (isSigned(reply.source.replayState) ? [] : reply.content).map(({ type, text }) => {
    const where = WHERE[type];
    return where && text ? { where, text } : void 0;
  }),
  withWords: (reply, texts) => withContent(
    reply,
    reply.content.map((block, n) => texts[n] ? { ...block, text: texts[n] } : block)
  ),
  join: join2
};

// plugin/bridge/dsh/chunks.ts
var Chunks = class {
  #reply;
  /** The ends of blocks wait for the next chunk. If that is the finish, a remedy can still change them. */
  #waiting = [];
  /** A remedy may replace all of the answer, so its ends wait for the finish, as DeepSeek's own do. */
  #answerEnds = [];
  constructor(reply) {
    this.#reply = reply;
  }
  blockOf(delta) {
    if (delta.type === "tool-call-delta") return this.#reply.block(delta.index, "arguments", delta.id, delta.name);
    return this.#reply.block(delta.index, delta.type === "text-delta" ? "answer" : "reasoning");
  }
  /** Follows every chunk that is neither a delta nor the finish. Returns true if it holds the chunk back. */
  note(chunk) {
    const reply = this.#reply;
    reply.current = void 0;
    if (chunk.type === "block-start" || chunk.type === "block-end") {
      const content = chunk.type === "block-end" ? chunk.block : { type: chunk.blockType };
      const where = WHERE[content.type];
      const block = where && reply.block(chunk.index, where, content.id, content.name);
      if (!block) reply.opaque = true;
      else if (chunk.type === "block-end") reply.end(block, content.text ?? content.arguments);
    }
    const holds = chunk.type === "block-end" || chunk.type === "usage";
    if (holds) this.#waiting.push(chunk);
    return holds;
  }
  get holding() {
    return this.#waiting.length > 0;
  }
  /** What was held back, now that the stream goes on. */
  *release() {
    for (const chunk of this.#waiting.splice(0)) {
      const block = chunk.type === "block-end" && this.#reply.blocks.get(chunk.index);
      if (block && block.where === "answer") this.#answerEnds.push(chunk);
      else {
        if (block) block.stored = true;
        yield chunk;
      }
    }
  }
  /** All that was held back, now that the stream ends as it is. */
  releaseAll() {
    return [...this.#answerEnds.splice(0), ...this.#waiting.splice(0)];
  }
  /** Closes every block that dsh has not stored yet, as the reply now has it. */
  rewritten(finish) {
    const held = this.releaseAll();
    const open = [...this.#reply.blocks.values()].filter(({ stored }) => !stored);
    const ends = open.flatMap((block) => {
      const { block: index, where, text, callId, tool, edit } = block;
      const type = where === "answer" ? "text" : "reasoning";
      if (edit === "added") return wholeBlock(index, type, text);
      const own = !edit && held.find((chunk) => chunk.type === "block-end" && chunk.index === index);
      const content = where === "arguments" ? { type: "tool-call", id: callId, name: tool, arguments: text } : void 0;
      return [own || { type: "block-end", index, block: content ?? { type, text } }];
    });
    return [...ends, ...held.filter(({ type }) => type === "usage"), finish];
  }
};
function wholeBlock(index, type, text) {
  return [
    { type: "block-start", index, blockType: type },
    { type: `${type}-delta`, index, text },
    { type: "block-end", index, block: { type, text } }
  ];
}
function isDelta(chunk) {
  return chunk.type === "reasoning-delta" || chunk.type === "text-delta" || chunk.type === "tool-call-delta";
}

// plugin/bridge/dsh/requests.ts
var PASSING_FAILURE = /^(RATE_LIMIT|SERVER|TIMEOUT|TRANSPORT|EMPTY_RESPONSE|CONTEXT_WINDOW_EXCEEDED|IMAGE_OFFLOAD_REQUIRED)$/;
function interceptRequests(ctx, sessions) {
  ctx.inject(["llm"], (scope) => {
    const { llm } = scope;
    const ownMethod = () => Object.getOwnPropertyDescriptor(llm, "adapterStream")?.value;
    const wrapped = ownMethod() ?? Object.getPrototypeOf(llm).adapterStream;
    if (!wrapped) return;
    const wrapper = function(options, ...prepared) {
      const state = options.purpose ? void 0 : sessions.find(options.sessionId);
      const outgoing = state?.turn.outgoing;
      const isStep = outgoing?.options.provider === options.provider && outgoing.options.model === options.model;
      const send2 = (to, isDetour) => wrapped.call(this, Object.freeze(to), ...isDetour ? [] : prepared);
      const sent = state && isStep && safely("changing a request", () => change(this, state, outgoing, options, send2));
      return sent || wrapped.call(this, options, ...prepared);
    };
    llm.adapterStream = wrapper;
    scope.effect(() => () => {
      if (ownMethod() === wrapper) llm.adapterStream = wrapped;
    });
  });
}
function change(llm, state, outgoing, options, send2) {
  const { thinkingOff, model, cleanLoops, cleanNotices } = outgoing.opened ?? {};
  const built = { ...options, signal: AbortSignal.any([outgoing.hangUp, options.signal ?? outgoing.hangUp]) };
  const example = exampleIn(built);
  const safest = withoutGuesses(built, example);
  const usual = example ? safest : built.messages;
  const cleaned = state.cleaning.applyTo(usual);
  const attempts = [.../* @__PURE__ */ new Set([cleaned, usual, safest])].map((messages) => ({ ...built, messages }));
  const detour = (thinkingOff || model) && {
    ...built,
    messages: cleaned,
    ...thinkingOff && { reasoningEffort: "off" },
    ...switchTo(llm, model)
  };
  if (detour) attempts.unshift(detour);
  outgoing.sent = true;
  if (attempts.length === 1) return send2({ ...built, messages: cleaned }, false);
  async function* firstAccepted() {
    for (const attempt of attempts) {
      const chunks = attempt === detour ? asUsualStep(send2(attempt, true)) : send2(attempt, false);
      let begun = false;
      for await (const chunk of chunks) {
        if (!begun && chunk.type === "usage") continue;
        const code = !begun && chunk.type === "finish" && chunk.reason.kind === "error" && chunk.reason.failure?.code;
        if (code && attempt !== attempts.at(-1) && (attempt === detour || !PASSING_FAILURE.test(code))) {
          say(`the changed request failed (${code}), so it is sent without the change.`);
          if (attempt === attempts[0] && (detour || cleanLoops || cleanNotices)) state.guarded.noEffect();
          break;
        }
        if (!begun && !code && attempt.messages !== cleaned) state.cleaning.forget();
        begun = true;
        yield chunk;
      }
      if (begun) return;
    }
  }
  return firstAccepted();
}
function switchTo(llm, name2) {
  if (name2 === void 0) return {};
  const provider = llm.listProviders().find(({ id }) => name2.startsWith(`${id}/`))?.id;
  const route = provider ? { provider, model: name2.slice(provider.length + 1) } : { model: name2 };
  return { ...route, reasoningEffort: void 0, maxTokens: void 0 };
}
async function* asUsualStep(chunks) {
  let shift;
  for await (const chunk of chunks) {
    if (chunk.type === "finish") yield { type: "finish", reason: chunk.reason };
    else if (!("index" in chunk)) yield chunk;
    else {
      if (shift === void 0) {
        const thinks = chunk.type === "block-start" ? chunk.blockType === "reasoning" : chunk.type === "reasoning-delta";
        shift = thinks ? 0 : 1;
        if (!thinks) yield* wholeBlock(0, "reasoning", PLACEHOLDER);
      }
      yield { ...chunk, index: chunk.index + shift };
    }
  }
}

// plugin/bridge/dsh/sessions.ts
import { randomUUID } from "node:crypto";

// plugin/bridge/engine/waitbudget.ts
import { performance as performance2 } from "node:perf_hooks";
var ALLOWANCE_MS = 750;
var FREE_MS = 2;
var REFILL_PER_MS = 5e-3;
var WaitBudget = class {
  #left = ALLOWANCE_MS;
  #refilledAt = performance2.now();
  #onExhausted;
  constructor(onExhausted) {
    this.#onExhausted = onExhausted;
  }
  remains() {
    const now = performance2.now();
    this.#left = Math.min(ALLOWANCE_MS, this.#left + (now - this.#refilledAt) * REFILL_PER_MS);
    this.#refilledAt = now;
    return this.#left > FREE_MS;
  }
  /** Resolves to undefined if the reply fails or is late. */
  wait(reply) {
    const idleBefore = performance2.nodeTiming.idleTime;
    if (!this.remains()) {
      reply.catch(() => {
      });
      return Promise.resolve(void 0);
    }
    return new Promise((resolve3) => {
      let settled = false;
      const settle = (value, late = false) => {
        if (settled) return;
        settled = true;
        clearTimeout(timer);
        const waited = performance2.nodeTiming.idleTime - idleBefore;
        this.#left = late ? 0 : this.#left - Math.max(0, waited - FREE_MS);
        if (this.#left <= FREE_MS) this.#onExhausted();
        resolve3(value);
      };
      const timer = setTimeout(() => setImmediate(settle, void 0, true), this.#left + FREE_MS);
      reply.then(settle, () => settle(void 0));
    });
  }
};

// plugin/bridge/shared/session.ts
var MESSAGE_UNITS = 64 << 10;
var GuardedSession = class {
  engine;
  id;
  turn;
  constructor(engine, id) {
    this.engine = engine;
    this.id = id;
    this.turn = this.#newTurn();
  }
  /** Reports a message from anyone but the model. */
  receive(source, text, subagent) {
    if (source === "user") this.turn.held = void 0;
    const message = { session: this.id, source, text: bothEnds(text, MESSAGE_UNITS), subagent };
    this.engine.connection?.notify("session/message", message);
  }
  endTurn(reason) {
    this.turn = this.#newTurn();
    this.engine.connection?.notify("turn/end", { session: this.id, reason });
  }
  confirm({ id, memo, receipt }, excerpt) {
    if (memo) this.engine.remember(this.id, memo);
    if (id) this.engine.confirm({ session: this.id, remedy: id, receipt, ...excerpt });
  }
  log({ log }) {
    if (log) say(log);
  }
  /** The latest rung changed nothing. */
  noEffect() {
    this.engine.connection?.notify("remedy/noEffect", { session: this.id });
  }
  /** A call that was cut in the stream must not run, whatever has become of the engine. Answers once. */
  refusalOfStopped(callId) {
    const { stoppedCall } = this.turn;
    if (stoppedCall?.id !== callId) return void 0;
    this.turn.stoppedCall = void 0;
    return stoppedCall.refusal;
  }
  /** Describes a call that starts now. Arguments that did not parse are a string. */
  call(name2, args) {
    const text = typeof args === "string" ? args : JSON.stringify(args ?? {});
    return { session: this.id, name: name2.slice(0, 200), arguments: bounded(text), started: Date.now() };
  }
  /** Returns a remedy, already confirmed, only if the call is to be refused. */
  async beforeCall(call) {
    const asked = this.engine.connectionFor("tools/pre-execute")?.request("tool/before", call);
    const remedy = asked && (await this.turn.waits.wait(asked))?.remedy;
    return remedy?.refusal ? this.#adopt(remedy) : void 0;
  }
  /** Returns a remedy, already confirmed, whose notice goes with the result. A refused call is not reported. */
  async afterCall(call, result) {
    const ran = { ...call, ...result, content: bounded(result.content), ended: Date.now() };
    const asked = this.engine.connectionFor("tools/post-execute")?.request("tool/after", ran);
    return asked && this.#adopt((await this.turn.waits.wait(asked))?.remedy);
  }
  #adopt(proposed) {
    const remedy = sound(proposed);
    if (remedy) this.confirm(remedy);
    if (remedy) this.log(remedy);
    return remedy;
  }
  #newTurn() {
    return { waits: new WaitBudget(() => this.engine.reportSlow()) };
  }
};

// plugin/bridge/dsh/sessions.ts
var REMEMBERED_REPLIES = 256;
var Sessions = class {
  #ctx;
  #engine;
  #states = /* @__PURE__ */ new Map();
  constructor(ctx, engine) {
    this.#ctx = ctx;
    this.#engine = engine;
  }
  find(id = "") {
    return this.#states.get(id);
  }
  of(session) {
    let state = this.#states.get(session.id);
    if (!state) {
      const title = safely("reading the title", () => this.#ctx.get("sessionTitle")?.get(session)?.title);
      const guarded = new GuardedSession(this.#engine, session.id);
      state = { guarded, cleaning: new Cleaning(guarded, shape), replies: [], title, turn: { number: 0, step: 0 } };
      this.#states.set(session.id, state);
    }
    return state;
  }
  /** Does what every kind of remedy shares. Returns its notice, which the caller delivers. */
  carryOut(agent, remedy, reasoning) {
    const { session } = agent;
    const { turn } = this.of(session);
    const { notice, compactSteps, pauseGoal, failRun } = remedy;
    if (pauseGoal) {
      safely("pausing the goal", () => {
        const goal = activeGoal(this.#ctx, agent);
        if (goal) this.#ctx.get("goals")?.pause(agent, goal);
      });
    }
    if (failRun) {
      const message = noticeMessage(session, { id: randomUUID(), parts: [{ text: "Ended." }], summary: "Ended" });
      turn.beforeReading = { id: message.id, remedy };
      return message;
    }
    if (notice && compactSteps) turn.beforeReading = { id: notice.id, remedy };
    return notice && noticeMessage(session, notice, reasoning);
  }
  subscribe() {
    const ctx = this.#ctx;
    const global = { global: true };
    ctx.on(
      "session/event",
      (session, event) => safely("following a session", () => this.#follow(session, event)),
      global
    );
    ctx.on("session/disposed", (session) => this.#dispose(session), global);
    ctx.on("agent/disposed", ({ agent }) => this.#dispose(agent.session), global);
    ctx.on("agent/turn-stopping", ({ agent, signal }) => safely("resuming", () => this.#steer(agent, signal)), global);
    ctx.on("agent/pre-step", (step, next) => this.#beforeStep(step, next), global);
  }
  #follow(session, { type, seq, data }) {
    if (type === "step/start")
      Object.assign(this.of(session).turn, { number: data.turn ?? 0, step: data.step ?? 0, outgoing: void 0 });
    else if (type === "session/title") this.of(session).title = data.title;
    else if (type === "assistant/message") {
      const { replies } = this.of(session);
      if (replies.push(seq) > REMEMBERED_REPLIES) replies.shift();
    } else if (type === "user/message" && data.source) {
      const subagent = session.header.origin === "subagent";
      this.of(session).guarded.receive(sourceOf(data.source), textOf(data.content), subagent);
    } else if (type === "turn/end") {
      const state = this.of(session);
      state.turn = { number: 0, step: 0 };
      state.guarded.endTurn(data.reason?.kind ?? "");
    }
  }
  #dispose({ id }) {
    this.#states.get(id)?.guarded.endTurn("disposed");
    this.#states.delete(id);
  }
  /**
   * No wait stands between the check and the steer: a steer after Stop would start a new turn. A message that was
   * steered into the turn keeps dsh from stopping, and so replaces the resume; a queued one waits for the task.
   */
  #steer(agent, signal) {
    const turn = this.#states.get(agent.session.id)?.turn;
    const resume = turn?.resume;
    if (!resume) return;
    turn.resume = void 0;
    const registered = this.#engine.registeredFor("agent/turn-stopping") && this.#engine.registeredFor("agent.steer");
    const strands = turn.beforeReading?.remedy.failRun && agent.inbox.nextTurn.length > 0;
    if (registered && !signal.aborted && !strands && agent.inbox.nextStep.length === 0) agent.steer(resume);
  }
  async #beforeStep({ agent, messages, signal }, next) {
    const state = this.#states.get(agent.session.id);
    const planned = state?.turn.beforeReading;
    if (!planned) return next();
    state.turn.beforeReading = void 0;
    const { failRun, compactSteps = 1, yieldsTo } = planned.remedy;
    const userSpoke = messages.some(({ source }) => yieldsTo?.includes(sourceOf(source)));
    if (!messages.some(({ id }) => id === planned.id)) return next();
    if (failRun) {
      const decision = userSpoke ? await next() : void 0;
      if (decision?.kind !== "enter") return { kind: "reject" };
      return { ...decision, messages: decision.messages.filter((message) => !shape.isOurs(message)) };
    }
    const replies = state.replies.slice(-compactSteps);
    if (userSpoke || !await this.#compact(agent, replies, signal)) state.guarded.noEffect();
    return next();
  }
  /** Runs between steps, where dsh runs its own compaction. All before the first of `replies` stays as it is. */
  async #compact(agent, replies, signal) {
    try {
      const { nodes } = agent.session.surface;
      const [first, last] = [replies.find((seq) => nodes.includes(seq)), nodes.at(-1)];
      if (first === void 0 || last === void 0) return false;
      await compactionOf(this.#ctx, agent)?.compactRegion(first, last, agent, signal);
      return !agent.session.surface.nodes.includes(first);
    } catch (error) {
      if (!signal.aborted)
        say(`dsh did not compact the looped steps, so the turn resumes as it is: ${messageOf(error)}`);
      return false;
    }
  }
};

// plugin/bridge/shared/reply.ts
var EXCERPT_LENGTH = 1e3;
var Reply = class {
  blocks = /* @__PURE__ */ new Map();
  /** The block of the latest delta, while nothing else has followed. */
  current;
  /** A block has begun that the bridge would not know how to close. */
  opaque = false;
  /** Finds or begins a block. */
  block(index, where, callId, tool) {
    let block = this.current?.block === index ? this.current : this.blocks.get(index);
    if (!block) {
      block = { block: index, where, text: "", unsent: "", tool, callId, whole: false, stored: false, edit: void 0 };
      this.blocks.set(index, block);
    }
    block.callId ||= callId;
    block.tool ||= tool;
    return block;
  }
  end(block, text = block.text) {
    this.current = void 0;
    if (block.whole) return;
    if (!block.text) block.unsent = text;
    block.text = text;
    block.whole = true;
  }
  blocksOf(where) {
    return [...this.blocks.values()].filter((block) => block.where === where);
  }
  get calls() {
    return this.blocksOf("arguments");
  }
  textOf(where) {
    return this.blocksOf(where).map(({ text }) => text).join("\n\n");
  }
  /** A call is run entire or not at all, so every call but a refused one must be whole. */
  canRewrite({ cut, refusal }) {
    const { calls } = this;
    const refused = refusal ? calls.pop() : void 0;
    if (refusal && (!refused?.callId || !refused.tool || refused.stored)) return false;
    const target = cut && this.blocks.get(cut.block);
    if (cut && (!target || target.stored || refused && target !== refused)) return false;
    return !this.opaque && calls.every(({ whole, text }) => whole || isJson(text));
  }
  excerpt({ block, keep }) {
    const text = this.blocks.get(block)?.text ?? "";
    const point = offsetAfter(text, keep);
    const before = text.slice(Math.max(0, point - EXCERPT_LENGTH), point);
    return { before, after: text.slice(point, point + EXCERPT_LENGTH) };
  }
  /** Changes the blocks in place. Afterwards the reply has a call or an answer, and no reasoning is blank. */
  rewrite({ cut, refusal, rewrite = {} }) {
    const target = cut && this.blocks.get(cut.block);
    if (target) change2(target, target.text.slice(0, offsetAfter(target.text, cut.keep)) + (rewrite.closing ?? ""));
    const refused = refusal && this.calls.at(-1);
    if (refused) change2(refused, "{}");
    const open = [...this.blocks.values()].filter(({ stored }) => !stored);
    for (const block of open) {
      if (block.where === "reasoning" && !block.text.trim()) change2(block, PLACEHOLDER);
      else change2(block, block.where === "answer" && rewrite.answer ? "" : block.text.toWellFormed());
    }
    const isEmpty = this.calls.length === 0 && !this.textOf("answer").trim();
    const answer = rewrite.answer ?? (isEmpty ? PLACEHOLDER : void 0);
    if (answer) change2(open.find(({ where }) => where === "answer") ?? this.add("answer"), answer);
  }
  /** Adds a block after the last, which holds only the placeholder. */
  add(where) {
    const block = this.block(Math.max(-1, ...this.blocks.keys()) + 1, where);
    return Object.assign(block, { text: PLACEHOLDER, edit: "added" });
  }
};
function change2(block, text) {
  if (text !== block.text) block.edit ??= "changed";
  block.text = text;
}
function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
function offsetAfter(text, codePoints) {
  let at = 0;
  for (let n = 0; n < codePoints && at < text.length; n++) at += (text.codePointAt(at) ?? 0) > 65535 ? 2 : 1;
  return at;
}

// plugin/bridge/shared/watch.ts
var MAX_UNJUDGED = 256;
var SILENCE_MS = 1e3;
var lastStreamId = 0;
function passOn(error) {
  reportFault("guarding a stream", error);
  return void 0;
}
var Watch = class {
  reply = new Reply();
  #session;
  #step;
  #turn;
  /** Proposed for the text so far, and applied only if the model is still writing it. */
  #proposals = [];
  #feed;
  #wanted = true;
  #ended = false;
  #applied;
  #silence;
  #onSilence;
  constructor(session, step) {
    this.#session = session;
    this.#step = step;
    this.#turn = session.turn;
  }
  /** Says how to make the request, unless the engine is down or late. A remedy takes the request's place. */
  async open() {
    const opening = this.#join(false);
    const opened = opening && await this.#turn.waits.wait(opening);
    if (opened) return { ...opened, remedy: this.#apply(opened.remedy) };
    void opening?.then((late) => {
      if (late?.cleanLoops || late?.cleanNotices || late?.thinkingOff || late?.model) this.#session.noEffect();
    });
    return void 0;
  }
  /** Lets the rest of the stream pass. */
  abandon() {
    this.#wanted = false;
    this.#proposals = [];
  }
  /** While this holds, `reply` must be given every block. */
  get watching() {
    return (this.#wanted || this.#turn.held !== void 0) && !this.reply.opaque;
  }
  /** Resolves to the provider's next chunk, or to undefined if a proposal should wait for it no longer. */
  orSilence(reading) {
    return new Promise((resolve3, reject) => {
      this.#onSilence = resolve3;
      reading.then(resolve3, reject);
    });
  }
  /**
   * Takes a delta before the agent does, and returns a wait if too much text would otherwise pass unjudged.
   * This runs for every few characters, so it usually makes no promise and no request.
   */
  take(block, text) {
    this.reply.current = block;
    if (block.whole) return void 0;
    block.text += text;
    if (!this.#wanted) return void 0;
    block.unsent += text;
    if (!this.#feed?.connection.alive) void this.#join(true);
    else this.#feed.unjudged += text.length;
    const feed = this.#feed;
    if (!feed) return void 0;
    const { batcher } = this.#session.engine;
    batcher.sendSoon(feed);
    if (feed.unjudged <= MAX_UNJUDGED || !this.#turn.waits.remains()) return void 0;
    return this.#turn.waits.wait(batcher.sendNow(feed));
  }
  /** Applies the proposal for the block that is being written, after a chunk or a silence. A flood of calls has no one block. */
  interrupt() {
    const { current } = this.reply;
    if (this.#proposals.length === 0 || this.#ended || !current || current.whole) return void 0;
    const remedy = this.#proposals.find(
      ({ cut }) => cut ? cut.block === current.block : current.where === "arguments"
    );
    this.#proposals = this.#proposals.filter((other) => other !== remedy);
    return this.#apply(remedy);
  }
  /** `finish` is `stop`, `tool-calls`, `max-tokens`, `error` or `aborted`. */
  async finish(finish, failure) {
    const judged = this.#wanted && !this.reply.opaque;
    if (judged && !this.#ended && !this.#feed?.connection.alive) void this.#join(true);
    const feed = this.#leaveFeed();
    if (feed && judged) void this.#session.engine.batcher.sendNow(feed);
    const end = judged ? { finish, failure: failure?.slice(0, 1e3) } : {};
    const asked = feed?.connection.request("step/end", { stream: feed.id, ...end });
    const verdict = asked && await this.#turn.waits.wait(asked);
    const applied = this.#apply(verdict?.remedy);
    if (applied || this.reply.calls.length > 0 || finish !== "stop" && finish !== "max-tokens") return applied;
    const { held } = this.#turn;
    this.#turn.held = void 0;
    return held && !(verdict && judged && !verdict.remedy) ? this.#putFirst(held) : void 0;
  }
  close() {
    clearTimeout(this.#silence);
    const feed = this.#leaveFeed();
    feed?.connection.request("step/end", { stream: feed.id }).catch(() => {
    });
    if (this.#applied) this.#session.log(this.#applied);
  }
  #putFirst(held) {
    const said = this.reply.textOf("answer");
    if (said.includes(held.trim())) return void 0;
    const answer = isBlank(said) ? held : held + (/\s$/.test(held) ? "" : "\n\n") + said;
    return this.#apply({ id: 0, rewrite: { answer, keepFinish: true } });
  }
  /** Returns the feed once, to whichever of `finish` and `close` comes first. */
  #leaveFeed() {
    const feed = this.#ended ? void 0 : this.#feed;
    this.#ended = true;
    if (feed) this.#session.engine.batcher.forget(feed);
    return feed;
  }
  /** Opens the stream with the running engine. One that has restarted is sent the reply again from its start. */
  #join(rejoined) {
    const { engine, id: session } = this.#session;
    const connection = engine.connectionFor("llm/stream");
    const sources = this.reply.blocks;
    const feed = connection && { id: ++lastStreamId, connection, sources, unjudged: 0, propose: this.#propose };
    this.#feed = feed;
    this.#proposals = [];
    if (!feed) return void 0;
    for (const block of sources.values()) {
      block.unsent = block.text;
      feed.unjudged += block.text.length;
    }
    const start = { ...this.#step.facts, stream: feed.id, session, held: this.#turn.held, rejoined };
    return feed.connection.request("step/open", start).then(
      (opened) => {
        this.#wanted &&= opened.watch;
        const unread = opened.watch && safely("reading the history", () => this.#step.unread(opened.readUpTo));
        if (unread) feed.connection.notify("history/read", { session, ...unread });
        return opened;
      },
      (error) => {
        if (feed.connection.alive) {
          this.#wanted = false;
          passOn(error);
        }
        return void 0;
      }
    );
  }
  #propose = (remedy) => {
    this.#proposals.push(remedy);
    if (this.#ended) return;
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.#onSilence?.(), SILENCE_MS);
  };
  #apply(proposed) {
    const { reply } = this;
    const remedy = sound(proposed);
    const stopped = this.#step.signal?.aborted === true || this.#session.engine.stopped;
    if (!remedy || stopped || remedy.rewrite && !reply.canRewrite(remedy)) return void 0;
    this.#session.confirm(remedy, remedy.cut && reply.excerpt(remedy.cut));
    if (remedy.rewrite) reply.rewrite(remedy);
    if (remedy.hold || remedy.rewrite?.answer) this.#turn.held = remedy.hold;
    const lastCall = reply.calls.at(-1)?.callId;
    if (remedy.refusal && lastCall) this.#turn.stoppedCall = { id: lastCall, refusal: remedy.refusal };
    if (remedy.log) this.#applied = remedy;
    return remedy;
  }
};

// plugin/bridge/dsh/stream.ts
function guardStreams(ctx, sessions) {
  async function describe(options, agent) {
    const { session } = agent;
    const { turn, title } = sessions.of(session);
    const { model, host, plain } = await routeOf(ctx, options, hasFormat4(session));
    const subagent = session.header.origin === "subagent";
    const facts = {
      title: title?.slice(0, 1e3),
      parent: subagent ? session.header.parentSession : void 0,
      folder: session.header.cwd,
      model,
      turn: turn.number,
      step: turn.step,
      tools: options.tools?.map(({ name: name2 }) => name2),
      host: {
        ...host,
        subagent,
        headless: ctx.get("headlessStartup") !== void 0,
        goalActive: safely("reading the goal", () => activeGoal(ctx, agent)) !== void 0,
        waiting: safely("listing jobs", () => isWaiting(ctx, agent)),
        canCompact: safely("finding compaction", () => compactionOf(ctx, agent)) !== void 0
      }
    };
    return { facts, plain, signal: options.signal, unread: (upTo) => unreadHistory(shape, options.messages, upTo) };
  }
  async function* guard(options, agent, next) {
    const { guarded, cleaning, turn } = sessions.of(agent.session);
    const hangUp = new AbortController();
    const outgoing = { options, hangUp: hangUp.signal };
    turn.outgoing = outgoing;
    turn.resume = void 0;
    const step = await describe(options, agent).catch(passOn);
    if (!step) return yield* next();
    const watch = new Watch(guarded, step);
    const { reply } = watch;
    const chunks = new Chunks(reply);
    function finishing(reason, own) {
      if (!step?.plain || !watch.watching || isSigned(own)) return { type: "finish", reason };
      return { type: "finish", reason, replayState: stateFor([...reply.blocks.values()], options, own) };
    }
    function carryOut(remedy, finish) {
      if (!remedy) return void 0;
      const message = sessions.carryOut(agent, remedy, reply.textOf("reasoning"));
      const hasCalls = reply.calls.length > 0;
      if (!hasCalls) turn.resume = message;
      else if (message) safely("resuming", () => agent.steer(message));
      const reason = remedy.rewrite?.keepFinish && finish?.reason || { kind: hasCalls ? "tool-calls" : "stop" };
      return remedy.rewrite && chunks.rewritten(finishing(reason, finish?.replayState));
    }
    let upstream;
    let reading;
    try {
      const opened = await watch.open().catch(passOn);
      const isDetour = Boolean(opened?.thinkingOff || opened?.model);
      let mustBeSent = isDetour || opened?.cleanLoops || opened?.cleanNotices;
      let closing = carryOut(opened?.remedy);
      if (!closing) {
        outgoing.opened = opened;
        await cleaning.update(options.messages, opened, options.signal).catch(passOn);
        upstream = next()[Symbol.asyncIterator]();
      }
      while (upstream && !closing) {
        reading ??= upstream.next();
        const read = await watch.orSilence(reading);
        if (read) {
          reading = void 0;
          if (read.done) break;
          if (mustBeSent && !outgoing.sent) guarded.noEffect();
          mustBeSent = false;
          let chunk = read.value;
          let held = false;
          try {
            if (chunk.type === "finish") {
              closing = carryOut(await watch.finish(chunk.reason.kind, chunk.reason.failure?.message), chunk);
              if (isDetour && !chunk.replayState && !chunk.reason.failure) chunk = finishing(chunk.reason);
              if (!closing) yield* chunks.releaseAll();
            } else if (watch.watching && isDelta(chunk)) {
              const text = chunk.type === "tool-call-delta" ? chunk.argumentsDelta ?? "" : chunk.text;
              const wait = watch.take(chunks.blockOf(chunk), text);
              if (wait) await wait;
            } else held = watch.watching && chunks.note(chunk);
          } catch (error) {
            watch.abandon();
            passOn(error);
            yield* chunks.releaseAll();
          }
          if (closing || held) continue;
          if (chunks.holding) yield* chunks.release();
          yield chunk;
        }
        closing = safely("cutting a stream", () => carryOut(watch.interrupt()));
      }
      if (reading) hangUp.abort();
      void leave(upstream).catch(() => {
      });
      upstream = void 0;
      yield* closing ?? chunks.releaseAll();
    } catch (error) {
      yield* chunks.releaseAll();
      throw error;
    } finally {
      turn.outgoing = void 0;
      safely("closing a stream", () => watch.close());
      await leave(upstream);
    }
  }
  ctx.on(
    "llm/stream",
    (options, next) => {
      const { sessionId, purpose } = options;
      if (!sessionId || purpose) return next();
      const agent = safely("guarding a stream", () => {
        const agents = ctx.get("agents");
        if (!agents) throw new Error("this dsh has no `agents` service");
        return agents.get(sessionId);
      });
      return agent && !sessions.of(agent.session).turn.outgoing ? guard(options, agent, next) : next();
    },
    // First in line, so that what is judged is what dsh will store.
    { global: true, prepend: true }
  );
}
async function leave(upstream) {
  await upstream?.return?.();
}

// plugin/bridge/dsh/tools.ts
function guardTools(ctx, sessions) {
  const running = /* @__PURE__ */ new WeakMap();
  const refused = /* @__PURE__ */ new WeakMap();
  const judgedAgent = (exec) => exec.parent === void 0 && !exec.signal?.aborted ? exec.agent : void 0;
  async function refusalOf(exec) {
    const agent = judgedAgent(exec);
    if (!agent) return void 0;
    const { guarded } = sessions.of(agent.session);
    const call = guarded.call(exec.name, exec.arguments);
    running.set(exec, call);
    const remedy = await guarded.beforeCall(call);
    if (remedy) refused.set(exec, sessions.carryOut(agent, remedy));
    return remedy?.refusal;
  }
  async function noteOn(exec, result, decision) {
    const agent = judgedAgent(exec);
    if (!agent) return void 0;
    if (refused.has(exec)) return refused.get(exec);
    const { guarded } = sessions.of(agent.session);
    const remedy = await guarded.afterCall(running.get(exec) ?? guarded.call(exec.name, exec.arguments), {
      // Two screenshots are two results.
      content: result.content.map((block) => block.text ?? JSON.stringify(block)).join("\n"),
      isError: result.isError,
      reminded: decision.additionalContexts?.some(isDshReminder),
      concludesTurn: result.concludesTurn
    });
    return remedy && sessions.carryOut(agent, remedy);
  }
  const passOn2 = (error) => void reportFault("judging a tool call", error);
  const first = { global: true, prepend: true };
  ctx.on(
    "tools/pre-execute",
    async (exec, next) => {
      const stopped = exec.agent && sessions.of(exec.agent.session).guarded.refusalOfStopped(exec.callId);
      if (stopped) {
        refused.set(exec, void 0);
        return { kind: "deny", reason: stopped };
      }
      const gate = await next();
      if (gate.kind !== "allow" && gate.kind !== "ask") return gate;
      const reason = await refusalOf(exec).catch(passOn2);
      return reason ? { kind: "deny", reason } : gate;
    },
    first
  );
  ctx.on(
    "tools/post-execute",
    async (exec, result, next) => {
      const decision = await next();
      const note = await noteOn(exec, result, decision).catch(passOn2);
      return note ? { ...decision, additionalContexts: [...decision.additionalContexts ?? [], note] } : decision;
    },
    first
  );
}

// plugin/bridge/engine/connection.ts
var import_json_rpc_2 = __toESM(require_dist(), 1);
import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { parse, resolve } from "node:path";

// plugin/bridge/engine/countdown.ts
var TICK_MS = 50;
var Countdown = class {
  #expire;
  #left = 0;
  #ticker;
  constructor(expire) {
    this.#expire = expire;
  }
  /** Starts it, or starts it over. */
  start(ms) {
    this.#left = ms;
    this.#ticker ??= setInterval(() => {
      this.#left -= TICK_MS;
      if (this.#left > 0) return;
      this.stop();
      this.#expire();
    }, TICK_MS);
  }
  stop() {
    clearInterval(this.#ticker);
    this.#ticker = void 0;
  }
};

// plugin/bridge/engine/outage.ts
var Outage = class _Outage extends Error {
  reason;
  constructor(reason) {
    super(reason.en);
    this.reason = reason;
  }
  static from(error, platform = process.platform) {
    if (error instanceof _Outage) return error;
    const cause = messageOf(error);
    if (platform === "win32" && /^spawn.* UNKNOWN$/.test(cause)) {
      return new _Outage({
        en: "Windows did not let the engine start (spawn UNKNOWN). It is unsigned, so Smart App Control or an application control policy may have blocked it; see Windows Security → App & browser control",
        zh: "Windows 阻止了引擎启动（spawn UNKNOWN）。引擎没有数字签名，可能被“智能应用控制”或应用程序控制策略拦截，请查看“Windows 安全中心 → 应用和浏览器控制”"
      });
    }
    return new _Outage({ en: `the engine could not start: ${cause}`, zh: `引擎无法启动：${cause}` });
  }
};

// plugin/bridge/engine/connection.ts
var FROZEN_AFTER_MS = 1e3;
var SLOW_METHODS = ["initialize", "history/clean"];
var SLOW_FROZEN_AFTER_MS = 1e4;
var PAGE_REPLY_WITHIN_MS = 15e3;
var EXIT_WITHIN_MS = 1e3;
var MAX_LINE_UNITS = 16 << 20;
var MAX_PAGE_REQUEST_UNITS = 1 << 20;
function fromOurFolder(typed = "") {
  const path = typed.trim().replace(/^(["'])(.*)\1$/, "$2");
  return path === "" ? void 0 : path.startsWith("~") ? path : resolve(path);
}
var Connection = class {
  alive = true;
  #child;
  #client;
  #listener;
  #exited;
  #unread = "";
  #complaint = "";
  /** How long each unanswered request may take, oldest first, which is the order of the answers. */
  #owed = [];
  #watchdog = new Countdown(
    () => this.fail(new Outage({ en: "the engine does not answer", zh: "引擎没有响应" }))
  );
  constructor(path, { agent, env }, listener) {
    this.#listener = listener;
    const child = spawn(path, ["--agent", agent], {
      // On Windows a working folder cannot be removed, so the engine holds none that anyone would want to.
      cwd: parse(homedir()).root,
      env: { ...env, REPEAT_GUARD_SETTINGS: fromOurFolder(env.REPEAT_GUARD_SETTINGS) },
      windowsHide: true
    });
    this.#child = child;
    this.#client = new import_json_rpc_2.JSONRPCClient((request) => {
      if (!this.alive) throw new Error("the engine is not running");
      child.stdin.write(`${JSON.stringify(request)}
`);
    });
    this.#exited = new Promise((resolve3) => child.once("exit", () => resolve3()).once("error", () => resolve3()));
    child.on("error", (error) => this.fail(Outage.from(error)));
    child.on("close", (code, signal) => {
      const how = [signal ?? `exit code ${code}`, this.#complaint.trim().split("\n")[0]].filter(Boolean).join(": ");
      this.fail(new Outage({ en: `the engine stopped (${how})`, zh: `引擎已退出（${how}）` }));
    });
    child.stdout.setEncoding("utf8").on("data", (text) => this.#read(text));
    child.stderr.setEncoding("utf8").on("data", (text) => {
      this.#complaint = (this.#complaint + text).slice(0, 300);
    });
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.on("error", () => {
    }).unref();
    child.unref();
  }
  async request(method, params) {
    const allowed = SLOW_METHODS.includes(method) ? SLOW_FROZEN_AFTER_MS : FROZEN_AFTER_MS;
    if (this.#owed.push(allowed) === 1) this.#watchdog.start(allowed);
    try {
      const reply = await this.#client.request(method, params);
      if (typeof reply !== "object" || reply === null) throw this.#garbled();
      return reply;
    } finally {
      this.#owed.shift();
      if (this.#owed[0]) this.#watchdog.start(this.#owed[0]);
      else this.#watchdog.stop();
    }
  }
  /** The page's requests and the command may wait for a file lock, so their silence says nothing of the engine. */
  async requestAside(method, params) {
    if (JSON.stringify(params).length > MAX_PAGE_REQUEST_UNITS) {
      throw new Error(`a request may have at most ${MAX_PAGE_REQUEST_UNITS} characters`);
    }
    return this.#client.timeout(PAGE_REPLY_WITHIN_MS).request(method, params, void 0);
  }
  notify(method, params) {
    this.#client.notify(method, params, void 0);
  }
  fail(outage) {
    if (!this.#retire(outage.message)) return;
    this.#child.kill("SIGKILL");
    this.#listener.lost(outage);
  }
  /** Closing stdin lets the engine flush its history; one that does not leave is killed. */
  async close() {
    this.#retire("the plugin is stopping");
    this.#child.stdin.end();
    this.#child.ref();
    const kill = () => this.#child.kill("SIGKILL");
    const timer = setTimeout(kill, EXIT_WITHIN_MS);
    process.once("exit", kill);
    await this.#exited;
    process.off("exit", kill);
    clearTimeout(timer);
  }
  #retire(why) {
    if (!this.alive) return false;
    this.alive = false;
    this.#client.rejectAllPendingRequests(why);
    return true;
  }
  #read(text) {
    const lines = text.split("\n");
    lines[0] = this.#unread + lines[0];
    this.#unread = lines.pop() ?? "";
    try {
      if (this.#unread.length > MAX_LINE_UNITS) throw new RangeError("line too long");
      for (const line of lines) this.#receive(JSON.parse(line));
    } catch {
      this.#unread = "";
      this.#garbled();
    }
  }
  #receive(message) {
    if (message.jsonrpc !== "2.0") throw new TypeError("not JSON-RPC");
    if (message.method === "log") say(message.params.message);
    else if (message.method === "session/memo") this.#listener.remember(message.params.session, message.params.memo);
    else if (message.method === void 0) this.#client.receive(message);
  }
  #garbled() {
    const outage = new Outage({
      en: "the engine wrote something that is not JSON-RPC",
      zh: "引擎输出了不符合 JSON-RPC 的内容"
    });
    this.fail(outage);
    return outage;
  }
};

// plugin/bridge/engine/locate.ts
import { execFile } from "node:child_process";
import { createHash as createHash2, randomUUID as randomUUID2 } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { access, chmod, copyFile, mkdir, readdir, readFile, rename, rm, stat } from "node:fs/promises";
import { homedir as homedir2 } from "node:os";
import { dirname as dirname2, join as join3, resolve as resolve2 } from "node:path";
import { fileURLToPath as fileURLToPath2 } from "node:url";
var KEEP_OTHER_ENGINES_MS = 30 * 24 * 3600 * 1e3;
var AGENTS = {
  dsh: { homeVariable: "DSH_HOME", defaultHome: "~/.dsh", install: "dsh plugin add" },
  pi: { homeVariable: "PI_CODING_AGENT_DIR", defaultHome: "~/.pi/agent", install: "pi install" }
};
function places(entry, agent, knownHome, env = process.env) {
  const { homeVariable, defaultHome } = AGENTS[agent];
  const home = knownHome ?? resolve2((env[homeVariable]?.trim() || defaultHome).replace(/^~(?=$|[\\/])/, homedir2));
  const packageRoot = fileURLToPath2(new URL("../..", entry));
  return { agent, packageRoot, home, platform: process.platform, env: { ...env, [homeVariable]: home } };
}
async function locateEngine(at, signal) {
  if (at.env.REPEAT_GUARD_ENGINE) return resolve2(at.env.REPEAT_GUARD_ENGINE);
  const prebuilt = join3(at.packageRoot, "plugin", "engines", `${at.platform}-${process.arch}`, engineName(at));
  if (!existsSync(prebuilt)) return cached(at, await sourceFiles(at.packageRoot), (path) => build(at, path, signal));
  if (at.platform !== "win32" && await succeeds(access(prebuilt, constants.X_OK))) return prebuilt;
  const copy = (path) => copyFile(prebuilt, path).then(() => chmod(path, 493));
  return cached(at, [prebuilt], copy).catch(async () => {
    await succeeds(chmod(prebuilt, 493));
    return prebuilt;
  });
}
function engineName({ platform }) {
  return platform === "win32" ? "dsh-repeat-guard.exe" : "dsh-repeat-guard";
}
function succeeds(work) {
  return work.then(
    () => true,
    () => false
  );
}
async function sourceFiles(root) {
  const files = ["manifest.json", "go.mod", "go.sum", "main.go"].map((name2) => join3(root, name2));
  for (const folder of ["configform", "hooks", "plugin"]) {
    for (const entry of await readdir(join3(root, folder), { recursive: true, withFileTypes: true })) {
      if (entry.isFile()) files.push(join3(entry.parentPath, entry.name));
    }
  }
  return files.sort();
}
async function cached(at, inputs, make) {
  const digest = createHash2("sha256").update(`${at.platform}-${process.arch}`);
  for (const input of inputs) digest.update(await readFile(input));
  const engines = join3(at.home, "repeat-guard", "engines");
  const engine = join3(engines, digest.digest("hex").slice(0, 16), engineName(at));
  if (existsSync(engine)) return engine;
  await succeeds(removeOld(engines));
  await mkdir(dirname2(engine), { recursive: true, mode: 448 });
  const draft = `${engine}.${randomUUID2()}`;
  try {
    await make(draft);
    await rename(draft, engine);
  } catch (error) {
    await rm(draft, { force: true });
    if (!existsSync(engine)) throw error;
  }
  return engine;
}
async function removeOld(engines) {
  for (const name2 of await readdir(engines)) {
    const folder = join3(engines, name2);
    if (Date.now() - (await stat(folder)).mtimeMs > KEEP_OTHER_ENGINES_MS) await rm(folder, { recursive: true });
  }
}
function build(at, output, signal) {
  const env = { ...at.env, CGO_ENABLED: "0", GOWORK: "off", GOOS: "", GOARCH: "" };
  const { install } = AGENTS[at.agent];
  const flags = ["build", "-mod=readonly", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", output, "."];
  return new Promise((built, failed) => {
    const go = execFile("go", flags, { cwd: at.packageRoot, env, signal, windowsHide: true }, (error, _out, stderr) => {
      if (!error) {
        say(`built the engine, and cached it in ${dirname2(output)}`);
        return built();
      }
      if (error.code === "ENOENT") {
        return failed(
          new Outage({
            en: `this install has no prebuilt engine, and Go is not on PATH. Install the release tarball with \`${install}\`, or install Go 1.26 or later and restart ${at.agent}`,
            zh: `此安装不含预编译的引擎，PATH 中也找不到 Go。请用 \`${install}\` 安装发布的压缩包，或安装 Go 1.26 及以上版本后重启 ${at.agent}`
          })
        );
      }
      const cause = (stderr.trim() || messageOf(error)).slice(-400);
      failed(new Outage({ en: `building the engine failed: ${cause}`, zh: `引擎编译失败：${cause}` }));
    });
    go.once("spawn", () => say("this install has no prebuilt engine, so it is being built once with Go"));
  });
}

// plugin/bridge/engine/engine.ts
var FIRST_RETRY_MS = 100;
var LAST_RETRY_MS = 6e4;
var HEALTHY_AFTER_MS = 3e4;
var BOOT_WAITS_FOR_BUILD_MS = 45e3;
var BOOT_WAITS_FOR_HANDSHAKE_MS = 700;
var EXIT_WAITS_FOR_RECORDS_MS = 3e3;
var Engine = class {
  /** Set while an engine has shaken hands and is running. */
  connection;
  batcher = new Batcher();
  /** The hooks that the latest engine registered for. */
  #hooks = /* @__PURE__ */ new Set();
  #places;
  #host;
  #memos = /* @__PURE__ */ new Map();
  #unanswered = /* @__PURE__ */ new Set();
  #stopping = new AbortController();
  #path;
  #process;
  #outage;
  #failures = 0;
  #readySince = Number.POSITIVE_INFINITY;
  #slowReportedAt = 0;
  #retry;
  constructor(places2, host) {
    this.#places = places2;
    this.#host = host;
  }
  /** Resolves when the engine is ready or has failed, or when the agent should wait no longer. */
  async start() {
    const { promise: waited, resolve: resolve3 } = Promise.withResolvers();
    const giveWay = () => {
      say("the engine is not ready yet. Turns run unguarded until it is.");
      resolve3();
    };
    const building = setTimeout(giveWay, BOOT_WAITS_FOR_BUILD_MS);
    const shakingHands = new Countdown(giveWay);
    void this.#launch(() => shakingHands.start(BOOT_WAITS_FOR_HANDSHAKE_MS)).then(() => {
      shakingHands.stop();
      resolve3();
    });
    await waited;
    clearTimeout(building);
  }
  async stop() {
    this.#stopping.abort();
    clearTimeout(this.#retry);
    const { connection } = this;
    this.connection = void 0;
    if (this.#unanswered.size > 0) {
      const { promise: waited, resolve: resolve3 } = Promise.withResolvers();
      const timer = setTimeout(resolve3, EXIT_WAITS_FOR_RECORDS_MS);
      await Promise.race([waited, this.#confirmBeforeExit(connection).catch(() => {
      })]);
      clearTimeout(timer);
    }
    await this.#process?.close();
  }
  /** The plugin has been unloaded, so its hooks no longer fire. */
  get stopped() {
    return this.#stopping.signal.aborted;
  }
  registeredFor(hook) {
    return this.#hooks.has(hook);
  }
  /** The connection, if an engine is running and wants this hook. */
  connectionFor(hook) {
    return this.registeredFor(hook) ? this.connection : void 0;
  }
  remember(session, memo) {
    if (Object.keys(memo).length > 0) this.#memos.set(session, memo);
    else this.#memos.delete(session);
  }
  /** Kept until an engine answers, so that one that dies drops no record. */
  confirm(confirmation) {
    this.#unanswered.add(confirmation);
    if (this.connection) void this.#send(this.connection, confirmation);
  }
  /** Asks the engine itself, so that a frozen one is never reported as guarding. */
  async status(query = {}) {
    const live = await this.connection?.request("status", query).catch((error) => {
      this.connection?.fail(Outage.from(error));
    });
    const idle = {
      state: this.#outage ? "down" : "starting",
      reason: this.#outage?.reason,
      warnings: []
    };
    const status = live ?? idle;
    return { ...status, ...this.#host, warnings: [...status.warnings, ...faultWarnings()] };
  }
  reportSlow() {
    if (this.#slowReportedAt > 0 || this.#inOutage()) return;
    this.#slowReportedAt = performance.now();
    say("the engine is slow or frozen. Text passes unguarded while it lags.");
  }
  async #send(connection, confirmation) {
    await connection.request("remedy/applied", confirmation).catch(() => {
    });
    if (connection.alive) this.#unanswered.delete(confirmation);
  }
  /** The engine answers in order, so once it has answered for its status, it has for every confirmation. */
  async #confirmBeforeExit(connection) {
    await connection?.request("status", {}).catch(() => {
    });
    if (connection?.alive || !this.#path) return;
    void this.#process?.close();
    const last = this.#spawn(this.#path);
    await this.#greet(last);
    await last.request("status", {});
  }
  #spawn(path) {
    this.#process = new Connection(path, this.#places, {
      remember: (session, memo) => this.remember(session, memo),
      lost: (outage) => this.#lost(outage)
    });
    return this.#process;
  }
  async #greet(connection) {
    const memos = Object.fromEntries(this.#memos);
    const reply = await connection.request("initialize", { protocol: manifest_default.protocol, ...this.#host, memos });
    requireSameMajor(reply.protocol, this.#places.agent);
    this.#hooks = new Set(reply.hooks);
    for (const confirmation of this.#unanswered) void this.#send(connection, confirmation);
  }
  async #launch(located) {
    let connection;
    let path;
    try {
      path = await locateEngine(this.#places, this.#stopping.signal);
      if (this.stopped) return;
      located?.();
      this.#path = path;
      connection = this.#spawn(path);
      await this.#greet(connection);
      if (!connection.alive) return;
      this.connection = connection;
      this.#readySince = performance.now();
      this.#outage = void 0;
    } catch (error) {
      if (connection) connection.fail(Outage.from(error));
      else this.#lost(Outage.from(error), path ? 0 : LAST_RETRY_MS);
    }
  }
  #inOutage() {
    return this.#failures > 0 && performance.now() - this.#readySince < HEALTHY_AFTER_MS;
  }
  #lost(outage, atLeastMs = 0) {
    if (this.stopped) return;
    if (!this.#inOutage()) this.#failures = 0;
    const alreadySaid = this.#slowReportedAt > 0 && performance.now() - this.#slowReportedAt < HEALTHY_AFTER_MS;
    if (this.#failures === 0 && !alreadySaid) say(`${outage.message}. Turns run unguarded meanwhile.`);
    this.connection = void 0;
    this.#process = void 0;
    this.#outage = outage;
    this.#readySince = Number.POSITIVE_INFINITY;
    const delay = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LAST_RETRY_MS);
    this.#retry = setTimeout(() => void this.#launch(), Math.max(delay, atLeastMs)).unref();
  }
};
function requireSameMajor(theirs, agent) {
  const ours = manifest_default.protocol;
  if (String(theirs).split(".")[0] === ours.split(".")[0]) return;
  throw new Outage({
    en: `protocol mismatch: the bridge speaks ${ours} and the engine speaks ${theirs}; reinstall the plugin and restart ${agent}`,
    zh: `协议版本不一致：桥接层为 ${ours}，引擎为 ${theirs}。请重新安装插件并重启 ${agent}`
  });
}

// plugin/bridge/index.ts
var name = "dsh-repeat-guard-go";
async function apply(ctx) {
  try {
    const engine = new Engine(
      places(import.meta.url, "dsh", ctx.get("dshHomePath")?.(), trustedEnvironment(ctx)),
      hostFacts(ctx)
    );
    ctx.effect(() => () => engine.stop());
    const sessions = new Sessions(ctx, engine);
    sessions.subscribe();
    guardStreams(ctx, sessions);
    interceptRequests(ctx, sessions);
    guardTools(ctx, sessions);
    offerControls(ctx, engine);
    await engine.start();
  } catch (error) {
    say(`could not load, so turns run unguarded: ${messageOf(error)}`);
  }
}
export {
  apply,
  name
};
