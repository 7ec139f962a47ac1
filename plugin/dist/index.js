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

// plugin/bridge/report.ts
function say(line) {
  process.stderr.write(`[Repeat Guard] ${line.replace(new RegExp("\\p{Cc}+", "gu"), " ")}
`);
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

// plugin/bridge/dsh/controls.ts
var WITHOUT_ENGINE = {
  starting: { en: "Repeat Guard: starting, not guarding yet", zh: "复读打断：正在启动，尚未开始守护" },
  down: { en: "Repeat Guard: engine down", zh: "复读打断：引擎未运行" }
};
function offerControls(ctx, engine) {
  servePage(ctx, (payload) => answerPage(engine, payload));
  ctx.inject(["commands"], ({ commands }) => {
    commands.register(command(engine));
  });
}
async function answerPage(engine, payload) {
  try {
    const { method, params } = payload ?? {};
    if (typeof method !== "string") throw new Error("expected {method, params}");
    const session = params?.session ? String(params.session).slice(0, 80) : void 0;
    if (method === "status") {
      const lang = params?.lang === "zh" || params?.lang === "en" ? params.lang : void 0;
      return { ok: true, value: await engine.status({ session, lang }) };
    }
    const { connection } = engine;
    if (!connection) throw new Error("the engine is not running");
    const asked = method === "switch" ? connection.request("session/switch", { session: session ?? "", off: params?.off === true }) : connection.requestForPage(method, params ?? {});
    return { ok: true, value: await asked };
  } catch (error) {
    return { ok: false, error: { code: "internal", message: messageOf(error), details: {} } };
  }
}
function command(engine) {
  return {
    name: "repeat-guard",
    description: "Show what the guard did, or switch it for this session · 查看或开关复读打断",
    input: { hint: "[on|off]" },
    async handler({ agent, rawInput }) {
      const typed = { session: agent.session.id, input: rawInput.slice(0, 100) };
      const reply = await engine.connection?.request("session/command", typed).catch(() => void 0);
      if (reply)
        return {
          kind: reply.failed ? "error" : "success",
          text: [reply.text, ...faultWarnings().flatMap(both)].join("\n")
        };
      const status = await engine.status();
      const lines = [
        WITHOUT_ENGINE[status.state === "starting" ? "starting" : "down"],
        "reason" in status && status.reason
      ];
      return { kind: "error", text: lines.flatMap((line) => line ? both(line) : []).join("\n") };
    }
  };
}
function both({ en, zh }) {
  return [en, zh];
}

// manifest.json
var manifest_default = {
  name: "dsh-repeat-guard-go",
  version: "0.2.0",
  protocol: "2.0.0",
  dsh: ">=0.1.0-rc.8 <0.4.0-0",
  hooks: ["llm/stream", "agent/turn-stopping", "agent.steer", "tools/pre-execute", "tools/post-execute"]
};

// plugin/bridge/dsh/messages.ts
var SUMMARY_UNITS = 120;
var UNREAD_UNITS = { user: 128 << 10, other: 256 << 10 };
var PLACEHOLDER = "…";
function hasFormat4(session) {
  return session.header.version >= 4;
}
function noticeMessage(session, { id, parts, summary }, reasoning = "") {
  const notice = { form: "notice", summary: summary.slice(0, SUMMARY_UNITS).replace(/[\ud800-\udbff]$/, "") };
  return {
    id,
    role: "user",
    content: parts.filter(({ recap }) => !recap || !isBlank(reasoning)).map(({ text, recap }) => ({ type: "text", text: recap ? `${text}${reasoning}

` : text })),
    source: hasFormat4(session) ? { kind: `plugin:${manifest_default.name}`, ...notice } : { kind: "plugin", plugin: manifest_default.name, ...notice }
  };
}
function isBlank(text) {
  return ["", PLACEHOLDER].includes(text.trim());
}
function sourceOf({ kind, plugin }) {
  return kind === "plugin" ? `plugin:${plugin}` : kind;
}
function isOurs({ source }) {
  return sourceOf(source) === `plugin:${manifest_default.name}`;
}
function isDshReminder({ source }) {
  return sourceOf(source).endsWith("repeat-tool-reminder");
}
function textOf(content = []) {
  return content.map((block) => block.text ?? textOf(block.content)).join("\n");
}
function bothEnds(text, units) {
  const half = units >> 1;
  return text.length <= units ? text : `${text.slice(0, half)}
${text.slice(text.length - half)}`;
}
function unreadHistory(session, all, readUpTo) {
  const unread = all.slice(all.findLastIndex(({ id }) => id === readUpTo) + 1).filter(({ role }) => role === "user" || role === "tool");
  const room = { ...UNREAD_UNITS };
  const messages = [];
  for (const { source, content } of unread.toReversed()) {
    const share = source.kind === "user" ? "user" : "other";
    if (room[share] <= 0) continue;
    const text = bothEnds(textOf(content), room[share]);
    room[share] -= text.length + 64;
    messages.push({ source: sourceOf(source), text });
  }
  const upTo = unread.at(-1)?.id;
  return upTo === void 0 ? void 0 : { session, messages: messages.reverse(), upTo };
}

// plugin/bridge/dsh/route.ts
var PASSING_FAILURES = ["RATE_LIMIT", "SERVER", "TIMEOUT", "TRANSPORT"];
var Routes = class {
  #ctx;
  /** By provider and model. Looked up in the background, and needed only after several requests. */
  #canThinkOrNot = /* @__PURE__ */ new Map();
  #ourRequests = /* @__PURE__ */ new WeakSet();
  constructor(ctx) {
    this.#ctx = ctx;
  }
  isOurRequest(options) {
    return this.#ourRequests.has(options);
  }
  factsOf(options, session) {
    const route = this.#llm.listConfigurableProviders().find(({ provider }) => provider === options.provider);
    const isPiAi = route !== void 0 && (route.settingsNs.includes("pi-ai") || route.settingsPath[0] === "providers");
    return {
      // Without its replay state a reply is foreign to pi-ai. Older hosts send its reasoning as text, and newer ones not at all.
      dropsReasoning: isPiAi && hasFormat4(session),
      mayDemandSignature: isPiAi,
      canEditHistory: !signsHistory(options),
      canTurnThinkingOff: this.#hasThinkingSwitch(options) && options.reasoningEffort !== "off"
    };
  }
  /**
   * Makes the request as the engine wants it. dsh ignores changed options passed to `next`, so it is made anew.
   * If it is refused, dsh's own request goes in its place: a remedy must not be why a turn fails.
   */
  async *send(options, messages, { thinkingOff, model }, original) {
    const changed = { ...options, messages, ...thinkingOff && { reasoningEffort: "off" }, ...this.#switchTo(model) };
    this.#ourRequests.add(changed);
    const detour = thinkingOff === true || model !== void 0;
    const chunks = this.#llm.stream(changed);
    let begun = false;
    let refusal;
    for await (const chunk of detour ? asUsualStep(chunks) : chunks) {
      if (!begun && chunk.type === "usage") continue;
      if (!begun && chunk.type === "finish" && chunk.reason.kind === "error") {
        refusal = chunk.reason.failure;
        if (refusal && (detour || !PASSING_FAILURES.includes(refusal.code))) break;
        refusal = void 0;
      }
      begun = true;
      yield chunk;
    }
    if (!refusal) return;
    say(`the changed request failed (${refusal.code}), so it is sent as dsh built it.`);
    yield* original();
  }
  get #llm() {
    const llm = this.#ctx.get("llm");
    if (!llm) throw new Error("this dsh has no `llm` service");
    return llm;
  }
  /** A model's own id may hold a slash too. Limits chosen for the usual model may not suit this one. */
  #switchTo(name2) {
    if (name2 === void 0) return {};
    const provider = this.#llm.listProviders().find(({ id }) => name2.startsWith(`${id}/`))?.id;
    const route = provider ? { provider, model: name2.slice(provider.length + 1) } : { model: name2 };
    return { ...route, reasoningEffort: void 0, maxTokens: void 0 };
  }
  #hasThinkingSwitch({ provider, model }) {
    const key = `${provider}/${model}`;
    if (!this.#canThinkOrNot.has(key)) {
      this.#canThinkOrNot.set(key, false);
      this.#llm.resolveModelInfo(provider, model).then(
        ({ reasoning }) => {
          const efforts = reasoning?.efforts ?? [];
          this.#canThinkOrNot.set(key, efforts.length > 1 && efforts.some(({ id }) => id === "off"));
        },
        () => {
        }
      );
    }
    return this.#canThinkOrNot.get(key) === true;
  }
};
function signsHistory({ provider, model, messages }) {
  const api = messages.findLast(({ source }) => source.replayState)?.source.replayState?.response?.api;
  return /claude|anthropic/i.test(`${provider}/${model}`) || api !== void 0 && api !== "openai-completions";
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
function wholeBlock(index, type, text) {
  return [
    { type: "block-start", index, blockType: type },
    { type: `${type}-delta`, index, text },
    { type: "block-end", index, block: { type, text } }
  ];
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
  let room = MAX_REQUEST_UNITS;
  for (const feed of feeds) {
    for (const source of feed.sources.values()) {
      for (let end = safeEnd(source.unsent); end > 0; end = safeEnd(source.unsent)) {
        if (end > room) {
          last = judge(pieces);
          pieces = [];
          room = MAX_REQUEST_UNITS;
        }
        const { block, where, tool, unsent } = source;
        pieces.push({ feed, part: { stream: feed.id, block, where, tool, text: unsent.slice(0, end) } });
        source.unsent = unsent.slice(end);
        room -= end;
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

// plugin/bridge/dsh/cleaning.ts
var BLOCKS_PER_REQUEST = 2e3;
var FIELD_NAME = /^reasoning(_content|_text)?$/;
var REPLY_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
var Cleaning = class {
  /** By message id: what is sent in its place, or null for one that has no loop. */
  #judged = /* @__PURE__ */ new Map();
  #spent = /* @__PURE__ */ new Set();
  #trimmed = false;
  async findLoops(connection, session, messages) {
    const fresh = messages.filter((m) => m.role === "assistant" && !this.#judged.has(m.id) && !isSigned(m));
    const pieces = new Map(fresh.flatMap(({ content }) => content).map((block) => [block, piecesOf(block)]));
    const withoutLoops = /* @__PURE__ */ new Map();
    for (const blocks of batches([...pieces.values()].flat())) {
      const { texts } = await connection.request("history/clean", { session, blocks });
      for (const [position, text] of Object.entries(texts)) withoutLoops.set(blocks[Number(position)], text);
    }
    for (const message of fresh) {
      const content = message.content.map((block) => {
        const own = pieces.get(block) ?? [];
        if (!own.some((piece) => withoutLoops.has(piece))) return block;
        const text = own.map((piece) => withoutLoops.get(piece) ?? piece.text).join("");
        return { ...block, text: isBlank(text) ? PLACEHOLDER : text };
      });
      const edited = content.some((block, n) => block !== message.content[n]);
      this.#judged.set(message.id, edited ? { ...message, content } : null);
      this.#trimmed ||= edited;
    }
  }
  /** A notice is spent once the model has replied to it. */
  dropNotices(messages) {
    const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
    for (const message of messages.slice(0, Math.max(lastReply, 0))) if (isOurs(message)) this.#spent.add(message.id);
  }
  /** Returns the same array if there is nothing to change. */
  applyTo(messages) {
    if (!this.#trimmed && this.#spent.size === 0) return messages;
    const latestFirst = [];
    for (let n = messages.length - 1; n >= 0; n--) {
      const message = this.#edited(messages[n]);
      const [before, after] = [messages[n - 1], latestFirst.at(-1)];
      const hasRecap = message.content.length > 1;
      if (!this.#spent.has(message.id) || !before || !after) latestFirst.push(message);
      else if (before.role !== "assistant" || after.role !== "assistant") {
        if (hasRecap) latestFirst.push(message);
      } else {
        const joined = join2(this.#edited(before), after, hasRecap);
        if (!joined) latestFirst.push(message);
        else {
          latestFirst[latestFirst.length - 1] = joined;
          n--;
        }
      }
    }
    return latestFirst.reverse();
  }
  #edited(message) {
    return this.#judged.get(message.id) ?? message;
  }
};
function isSigned({ source }) {
  const vouches = (key, value) => (key === "redacted" || /signature$/i.test(key)) && Boolean(value) && !(key === "thinkingSignature" ? FIELD_NAME : REPLY_ID).test(String(value));
  const blocks = source.replayState?.blocks ?? [];
  return blocks.some((block) => Object.entries(block).some(([key, value]) => vouches(key, value)));
}
function join2(stopped, next, neededRecap) {
  const { replayState } = next.source;
  const isWords = ({ type }) => type === "reasoning" || type === "text";
  const stateOf = (type) => replayState?.blocks?.find((block) => block.type === type);
  if (isSigned(stopped) || isSigned(next) || !stopped.content.every(isWords)) return void 0;
  const both2 = [...stopped.content, ...next.content];
  const words = ["reasoning", "text"].flatMap((type) => {
    const texts = both2.filter((block) => block.type === type).map((block) => block.text ?? "");
    const said = texts.filter((text, n) => !isBlank(text) && !texts.slice(n + 1).some((later) => later.includes(text)));
    const needed = said.length > 0 || next.content.some((block) => block.type === type);
    return needed ? [{ type, text: said.join("\n\n") || PLACEHOLDER }] : [];
  });
  const throughPiAi = neededRecap || [stopped, next].some(({ source }) => source.replayState?.response?.kind === "pi-ai");
  if (throughPiAi && words[0]?.type === "reasoning" && !stateOf("reasoning")) return void 0;
  const content = [...words, ...next.content.filter((block) => !isWords(block))];
  if (!replayState?.blocks) return { ...next, content };
  const blocks = [
    ...words.map(({ type }) => stateOf(type) ?? { type }),
    ...replayState.blocks.filter(({ type }) => type !== "reasoning" && type !== "text")
  ];
  return { ...next, content, source: { ...next.source, replayState: { ...replayState, blocks } } };
}
function piecesOf({ type, text = "" }) {
  if (type !== "reasoning" && type !== "text") return [];
  const pieces = [];
  for (let rest = text; rest; ) {
    const end = rest.length > MAX_REQUEST_UNITS ? safeEnd(rest) : rest.length;
    pieces.push({ where: type === "text" ? "answer" : "reasoning", text: rest.slice(0, end) });
    rest = rest.slice(end);
  }
  return pieces;
}
function* batches(pieces) {
  let batch = [];
  let units = 0;
  for (const piece of pieces) {
    if (units + piece.text.length > MAX_REQUEST_UNITS || batch.length === BLOCKS_PER_REQUEST) {
      yield batch;
      [batch, units] = [[], 0];
    }
    batch.push(piece);
    units += piece.text.length;
  }
  if (batch.length > 0) yield batch;
}

// plugin/bridge/dsh/sessions.ts
var MESSAGE_UNITS = 64 << 10;
var REMEMBERED_REPLIES = 256;
var Sessions = class {
  #ctx;
  #engine;
  #states = /* @__PURE__ */ new Map();
  constructor(ctx, engine) {
    this.#ctx = ctx;
    this.#engine = engine;
  }
  of(session) {
    let state = this.#states.get(session.id);
    if (!state) {
      const title = safely("reading the title", () => this.#ctx.get("sessionTitle")?.get(session)?.title);
      state = { turn: this.#newTurn(), title, replies: [] };
      this.#states.set(session.id, state);
    }
    return state;
  }
  cleaningOf(session) {
    const state = this.of(session);
    state.cleaning ??= new Cleaning();
    return state.cleaning;
  }
  /** Confirms a remedy and does what every kind shares. Returns its notice, which the caller delivers. */
  apply(agent, connection, remedy, { reasoning, ...excerpt } = {}) {
    const { session } = agent;
    const { turn } = this.of(session);
    const { id, memo, notice, compactSteps, pauseGoal, failRun } = remedy;
    if (memo) this.#engine.remember(session.id, memo);
    connection.notify("remedy/applied", { session: session.id, remedy: id, ...excerpt });
    if (pauseGoal) {
      safely("pausing the goal", () => {
        const goal = activeGoal(this.#ctx, agent);
        if (goal) this.#ctx.get("goals")?.pause(agent, goal);
      });
    }
    if (failRun) {
      const message = noticeMessage(session, { id: randomUUID(), parts: [{ text: "Ended." }], summary: "Ended" });
      turn.beforeReading = { id: message.id, failRun };
      return message;
    }
    if (notice && compactSteps) turn.beforeReading = { id: notice.id, compactSteps };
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
  #newTurn() {
    return { waits: new WaitBudget(() => this.#engine.reportSlow()), number: 0, step: 0 };
  }
  #follow(session, { type, seq, data }) {
    const { connection } = this.#engine;
    if (type === "step/start") Object.assign(this.of(session).turn, { number: data.turn ?? 0, step: data.step ?? 0 });
    else if (type === "session/title") this.of(session).title = data.title;
    else if (type === "assistant/message") {
      const { replies } = this.of(session);
      if (replies.push(seq) > REMEMBERED_REPLIES) replies.shift();
    } else if (type === "user/message" && data.source) {
      const text = bothEnds(textOf(data.content), MESSAGE_UNITS);
      connection?.notify("session/message", { session: session.id, source: sourceOf(data.source), text });
    } else if (type === "turn/end") {
      this.of(session).turn = this.#newTurn();
      connection?.notify("turn/end", { session: session.id, reason: data.reason?.kind ?? "" });
    }
  }
  #dispose({ id }) {
    this.#states.delete(id);
    this.#engine.connection?.notify("turn/end", { session: id, reason: "disposed" });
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
    const strands = turn.beforeReading?.failRun && agent.inbox.nextTurn.length > 0;
    if (registered && !signal.aborted && !strands && agent.inbox.nextStep.length === 0) agent.steer(resume);
  }
  async #beforeStep({ agent, messages, signal }, next) {
    const state = this.#states.get(agent.session.id);
    const planned = state?.turn.beforeReading;
    if (!planned) return next();
    state.turn.beforeReading = void 0;
    const userSpoke = messages.some(({ source }) => source.kind.startsWith("user"));
    if (!messages.some(({ id }) => id === planned.id)) return next();
    if (planned.failRun) {
      const decision = userSpoke ? await next() : void 0;
      if (decision?.kind !== "enter") return { kind: "reject" };
      return { ...decision, messages: decision.messages.filter((message) => !isOurs(message)) };
    }
    if (!userSpoke) await this.#compact(agent, state.replies.slice(-(planned.compactSteps ?? 1)), signal);
    return next();
  }
  /** Runs between steps, where dsh runs its own compaction. All before the first of `replies` stays as it is. */
  async #compact(agent, replies, signal) {
    try {
      const { nodes } = agent.session.surface;
      const [first, last] = [replies.find((seq) => nodes.includes(seq)), nodes.at(-1)];
      if (first !== void 0 && last !== void 0)
        await compactionOf(this.#ctx, agent)?.compactRegion(first, last, agent, signal);
    } catch (error) {
      if (!signal.aborted)
        say(`dsh did not compact the looped steps, so the turn resumes as it is: ${messageOf(error)}`);
    }
  }
};

// plugin/bridge/dsh/bridge.ts
function sound(remedy) {
  if (!remedy) return void 0;
  const { notice, rewrite, refusal } = remedy;
  const required = notice ? [notice.id, notice.summary, ...notice.parts?.map((part) => part?.text) ?? [void 0]] : [];
  const optional = [rewrite?.opening, rewrite?.closing, refusal].filter((text) => text !== void 0);
  return [...required, ...optional].every((text) => typeof text === "string" && text !== "") ? remedy : void 0;
}

// plugin/bridge/dsh/reply.ts
var EXCERPT_LENGTH = 1e3;
var WHERE = { reasoning: "reasoning", text: "answer", "tool-call": "arguments" };
var Reply = class {
  blocks = /* @__PURE__ */ new Map();
  /** The block of the latest delta, while nothing else has followed. */
  current;
  /** A block has begun that the bridge would not know how to close. */
  opaque = false;
  /** The ends of blocks wait for the next chunk. If that is the finish, a remedy can still change them. */
  #held = [];
  /** Returns how many UTF-16 units that added. */
  append(delta) {
    const isCall = delta.type === "tool-call-delta";
    const text = isCall ? delta.argumentsDelta ?? "" : delta.text;
    const block = this.current?.block === delta.index ? this.current : this.#block(delta.index, isCall ? "arguments" : delta.type === "text-delta" ? "answer" : "reasoning");
    if (isCall) {
      block.callId = delta.id;
      block.tool ||= delta.name;
    }
    this.current = block;
    if (block.end) return 0;
    block.text += text;
    block.unsent += text;
    return text.length;
  }
  /** Follows every chunk that is neither a delta nor the finish. Returns true if it holds the chunk back. */
  note(chunk) {
    this.current = void 0;
    if (chunk.type === "block-start" || chunk.type === "block-end") {
      const where = WHERE[chunk.type === "block-start" ? chunk.blockType : chunk.block.type];
      const block = where && this.#block(chunk.index, where);
      if (!block) this.opaque = true;
      else if (chunk.type === "block-end" && !block.end) {
        const text = chunk.block.text ?? chunk.block.arguments ?? block.text;
        if (!block.text) block.unsent = text;
        Object.assign(block, { end: chunk, text, callId: chunk.block.id, tool: chunk.block.name });
      }
    }
    const holds = chunk.type === "block-end" || chunk.type === "usage";
    if (holds) this.#held.push(chunk);
    return holds;
  }
  get holding() {
    return this.#held.length > 0;
  }
  release() {
    for (const chunk of this.#held) {
      const block = chunk.type === "block-end" && this.blocks.get(chunk.index);
      if (block) block.stored = true;
    }
    return this.#held.splice(0);
  }
  get calls() {
    return this.#blocksOf("arguments");
  }
  textOf(where) {
    return this.#blocksOf(where).map(({ text }) => text).join("\n\n");
  }
  /** A call is run entire or not at all, so every call but a refused one must be whole. */
  canRewrite({ cut, refusal }) {
    const { calls } = this;
    const refused = refusal ? calls.pop() : void 0;
    if (refusal && (!refused?.callId || !refused.tool || refused.stored)) return false;
    const target = cut && this.blocks.get(cut.block);
    if (cut && (!target || target.stored || refused && target !== refused)) return false;
    return !this.opaque && calls.every(({ end, text }) => end !== void 0 || isJson(text));
  }
  excerpt({ block, keep }) {
    const text = this.blocks.get(block)?.text ?? "";
    const point = offsetAfter(text, keep);
    const before = text.slice(Math.max(0, point - EXCERPT_LENGTH), point);
    return { before, after: text.slice(point, point + EXCERPT_LENGTH) };
  }
  /** Closes every block that dsh has not stored yet, and finishes. There is no replay state: it would vouch for other words. */
  rewrite({ cut, refusal, rewrite = {} }, heldAnswer) {
    const target = cut && this.blocks.get(cut.block);
    if (target) target.text = target.text.slice(0, offsetAfter(target.text, cut.keep)) + (rewrite.closing ?? "");
    const { calls } = this;
    const refused = refusal ? calls.at(-1) : void 0;
    if (refused) Object.assign(refused, { text: "{}", end: void 0 });
    const open = [...this.blocks.values()].filter(({ stored }) => !stored);
    const answer = open.find(({ where }) => where === "answer");
    const words = [rewrite.opening, rewrite.restoreAnswer && heldAnswer, !rewrite.dropAnswer && answer?.text];
    const said = words.filter((text) => text && !isBlank(text)).join("\n\n");
    if (answer) answer.text = said;
    const chunks = open.map((block) => ({ type: "block-end", index: block.block, block: contentOf(block) }));
    if (!answer && (said || calls.length === 0 && !this.textOf("answer").trim())) {
      chunks.push(...wholeBlock(Math.max(-1, ...this.blocks.keys()) + 1, "text", said || PLACEHOLDER));
    }
    const usage = this.#held.splice(0).filter(({ type }) => type === "usage");
    return [...chunks, ...usage, { type: "finish", reason: { kind: calls.length > 0 ? "tool-calls" : "stop" } }];
  }
  #blocksOf(where) {
    return [...this.blocks.values()].filter((block) => block.where === where);
  }
  #block(index, where) {
    let block = this.blocks.get(index);
    if (!block) {
      block = {
        block: index,
        where,
        text: "",
        unsent: "",
        tool: void 0,
        callId: void 0,
        end: void 0,
        stored: false
      };
      this.blocks.set(index, block);
    }
    return block;
  }
};
function contentOf({ where, text, callId, tool, end }) {
  if (where === "arguments") return end?.block ?? { type: "tool-call", id: callId, name: tool, arguments: text };
  return { type: where === "answer" ? "text" : "reasoning", text: text.trim() ? text.toWellFormed() : PLACEHOLDER };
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

// plugin/bridge/dsh/watch.ts
var MAX_UNJUDGED = 256;
var SILENCE_MS = 1e3;
var lastStreamId = 0;
var Watch = class {
  reply = new Reply();
  /** Proposed for the text so far, and applied only if the model is still writing it. */
  proposals = [];
  /** Called when a proposal should not wait for another chunk. */
  onSilence;
  #bridge;
  #options;
  #agent;
  #turn;
  #request;
  #feed;
  #opened;
  #wanted = true;
  #ended = false;
  #log;
  #silence;
  constructor(bridge, options, agent) {
    const { ctx, routes } = bridge;
    const { session } = agent;
    const { turn, title } = bridge.sessions.of(session);
    this.#bridge = bridge;
    this.#options = options;
    this.#agent = agent;
    this.#turn = turn;
    turn.resume = void 0;
    const subagent = session.header.origin === "subagent";
    this.#request = {
      session: session.id,
      title: title?.slice(0, 1e3),
      parent: subagent ? session.header.parentSession : void 0,
      model: String(options.model).slice(0, 80),
      turn: turn.number,
      step: turn.step,
      host: {
        subagent,
        headless: ctx.get("headlessStartup") !== void 0,
        goalActive: safely("reading the goal", () => activeGoal(ctx, agent)) !== void 0,
        canCompact: safely("finding compaction", () => compactionOf(ctx, agent)) !== void 0,
        ...safely("reading the route", () => routes.factsOf(options, session)) ?? { dropsReasoning: true }
      }
    };
  }
  async open() {
    const { waits } = this.#turn;
    const opening = this.#join(false);
    const opened = opening && await waits.wait(opening);
    const connection = this.#feed?.connection;
    if (!opened || !connection) return void 0;
    if (opened.remedy) return this.#apply(opened.remedy);
    const { session } = this.#agent;
    const { messages } = this.#options;
    const { sessions } = this.#bridge;
    if (opened.cleanNotices) sessions.cleaningOf(session).dropNotices(messages);
    if (opened.cleanLoops) await waits.wait(sessions.cleaningOf(session).findLoops(connection, session.id, messages));
    this.#opened = opened;
    return void 0;
  }
  /** Makes the request: dsh's own, unless the engine has asked for a change. */
  send(original) {
    const opened = this.#opened;
    const options = this.#options;
    const state = this.#bridge.sessions.of(this.#agent.session);
    const cleaned = opened?.sendCleaned ? safely("cleaning the context", () => state.cleaning?.applyTo(options.messages)) : void 0;
    const messages = cleaned ?? options.messages;
    if (!opened || messages === options.messages && !opened.thinkingOff && !opened.model) return original();
    return this.#bridge.routes.send(options, messages, opened, () => {
      if (!opened.thinkingOff && !opened.model) state.cleaning = void 0;
      return original();
    });
  }
  /** Lets the rest of the stream pass. */
  abandon() {
    this.#wanted = false;
    this.proposals = [];
  }
  get watching() {
    return this.#wanted && !this.reply.opaque;
  }
  /**
   * Takes a delta before dsh does, and returns a wait if too much text would otherwise pass unjudged.
   * This runs for every few characters, so it usually makes no promise and no request.
   */
  take(delta) {
    if (!this.watching) return void 0;
    const added = this.reply.append(delta);
    if (!this.#feed?.connection.alive) void this.#join(true);
    else this.#feed.unjudged += added;
    const feed = this.#feed;
    if (!feed) return void 0;
    this.#bridge.batcher.sendSoon(feed);
    if (feed.unjudged <= MAX_UNJUDGED || !this.#turn.waits.remains()) return void 0;
    return this.#turn.waits.wait(this.#bridge.batcher.sendNow(feed));
  }
  /** Applies the proposal for the block that is being written. A flood of calls has no one block. */
  interrupt() {
    const { current } = this.reply;
    const fits = ({ cut }) => cut ? cut.block === current?.block : current?.where === "arguments";
    const remedy = current && !current.end ? this.proposals.find(fits) : void 0;
    this.proposals = this.proposals.filter((other) => other !== remedy);
    return remedy && this.#apply(remedy);
  }
  async finish({ reason }) {
    const feed = this.#leaveFeed();
    if (!feed) return void 0;
    if (this.watching) void this.#bridge.batcher.sendNow(feed);
    const end = this.watching ? { finish: reason.kind, failure: reason.failure?.message?.slice(0, 1e3) } : {};
    const verdict = await this.#turn.waits.wait(feed.connection.request("step/end", { stream: feed.id, ...end }));
    return verdict?.remedy && this.#apply(verdict.remedy);
  }
  close() {
    clearTimeout(this.#silence);
    const feed = this.#leaveFeed();
    feed?.connection.request("step/end", { stream: feed.id }).catch(() => {
    });
    if (this.#log) say(this.#log);
  }
  /** Returns the feed once, to whichever of `finish` and `close` comes first. */
  #leaveFeed() {
    const feed = this.#ended ? void 0 : this.#feed;
    this.#ended = true;
    if (feed) this.#bridge.batcher.forget(feed);
    return feed;
  }
  /** Opens the stream with the running engine. One that has restarted is sent the reply again from its start. */
  #join(rejoined) {
    const connection = this.#bridge.engine.connectionFor("llm/stream");
    const sources = this.reply.blocks;
    const feed = connection && { id: ++lastStreamId, connection, sources, unjudged: 0, propose: this.#propose };
    this.#feed = feed;
    this.proposals = [];
    if (!feed) return void 0;
    for (const block of sources.values()) {
      block.unsent = block.text;
      feed.unjudged += block.text.length;
    }
    return feed.connection.request("step/open", { ...this.#request, stream: feed.id, rejoined }).then(
      (opened) => {
        this.#wanted &&= opened.watch;
        const { session } = this.#request;
        const history = opened.watch && safely("reading the history", () => unreadHistory(session, this.#options.messages, opened.readUpTo));
        if (history) feed.connection.notify("history/read", history);
        return opened;
      },
      (error) => {
        if (feed.connection.alive) {
          this.#wanted = false;
          reportFault("guarding a stream", error);
        }
        return void 0;
      }
    );
  }
  #propose = (remedy) => {
    this.proposals.push(remedy);
    if (this.#ended) return;
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.onSilence?.(), SILENCE_MS);
  };
  #apply(proposed) {
    const { reply } = this;
    const remedy = sound(proposed);
    const connection = this.#feed?.connection;
    const stopped = this.#options.signal?.aborted === true || this.#bridge.engine.stopped;
    if (!remedy || !connection || stopped || remedy.rewrite && !reply.canRewrite(remedy)) return void 0;
    const turn = this.#turn;
    const excerpt = remedy.cut && reply.excerpt(remedy.cut);
    if (remedy.notice?.holdAnswer) turn.heldAnswer = reply.textOf("answer");
    const closing = remedy.rewrite && reply.rewrite(remedy, turn.heldAnswer ?? "");
    const reasoning = reply.textOf("reasoning");
    const message = this.#bridge.sessions.apply(this.#agent, connection, remedy, { ...excerpt, reasoning });
    this.#log = remedy.log;
    const lastCall = reply.calls.at(-1)?.callId;
    if (remedy.refusal && lastCall) turn.stoppedCall = { id: lastCall, refusal: remedy.refusal };
    if (lastCall === void 0) turn.resume = message;
    else if (message) safely("resuming", () => this.#agent.steer(message));
    return closing;
  }
};

// plugin/bridge/dsh/stream.ts
var EXIT_CHECK_MS = 500;
var lingering = 0;
function exitDespiteLingering() {
  const check = setInterval(() => {
    if (lingering === 0) clearInterval(check);
    else if (process.exitCode !== void 0 && process.stdout.writableLength === 0) process.exit();
  }, EXIT_CHECK_MS).unref();
}
function guardStreams(bridge) {
  bridge.ctx.effect(() => exitDespiteLingering);
  bridge.ctx.on(
    "llm/stream",
    (options, next) => {
      const { sessionId, purpose } = options;
      if (!sessionId || purpose || bridge.routes.isOurRequest(options)) return next();
      const watch = safely("guarding a stream", () => {
        const agents = bridge.ctx.get("agents");
        if (!agents) throw new Error("this dsh has no `agents` service");
        const agent = agents.get(sessionId);
        return agent && new Watch(bridge, options, agent);
      });
      return watch ? guarded(watch, next) : next();
    },
    // First in line, so that other plugins see a changed request once.
    { global: true, prepend: true }
  );
}
function passOn(error) {
  reportFault("guarding a stream", error);
  return void 0;
}
async function* guarded(watch, next) {
  const { reply } = watch;
  let upstream;
  let reading;
  const chunkOrSilence = (resolve3, reject) => {
    watch.onSilence = resolve3;
    reading?.then(resolve3, reject);
  };
  try {
    let closing = await watch.open().catch(passOn);
    if (!closing) upstream = watch.send(next)[Symbol.asyncIterator]();
    while (upstream && !closing) {
      reading ??= upstream.next();
      const step = await new Promise(chunkOrSilence);
      if (step) {
        reading = void 0;
        if (step.done) break;
        const chunk = step.value;
        let held = false;
        try {
          if (chunk.type === "finish") closing = await watch.finish(chunk);
          else if (isDelta(chunk)) {
            const wait = watch.take(chunk);
            if (wait) await wait;
          } else held = watch.watching && reply.note(chunk);
        } catch (error) {
          watch.abandon();
          passOn(error);
        }
        if (closing || held) continue;
        if (reply.holding) yield* reply.release();
        yield chunk;
      }
      if (watch.proposals.length > 0) closing = safely("cutting a stream", () => watch.interrupt());
    }
    lingering++;
    void leave(upstream).catch(() => {
    }).finally(() => lingering--);
    upstream = void 0;
    yield* closing ?? reply.release();
  } catch (error) {
    yield* reply.release();
    throw error;
  } finally {
    safely("closing a stream", () => watch.close());
    await leave(upstream);
  }
}
async function leave(upstream) {
  await upstream?.return?.();
}
function isDelta(chunk) {
  return chunk.type === "reasoning-delta" || chunk.type === "text-delta" || chunk.type === "tool-call-delta";
}

// plugin/bridge/dsh/tools.ts
import { createHash } from "node:crypto";
var MAX_BYTES = 256 << 10;
var LAST_LINE_BYTES = 200;
function bounded(text) {
  if (Buffer.byteLength(text) <= MAX_BYTES) return text;
  const trimmed = text.trim();
  const lastLine = trimmed.slice(trimmed.lastIndexOf("\n") + 1);
  const digest = createHash("sha256").update(text).digest("hex");
  return `#x${digest}
${Buffer.byteLength(lastLine) > LAST_LINE_BYTES ? "" : lastLine}`;
}
function guardTools({ ctx, engine, sessions }) {
  const running = /* @__PURE__ */ new WeakMap();
  const judgedAgent = (exec) => exec.parent === void 0 && !exec.signal?.aborted ? exec.agent : void 0;
  function begin(exec, { session }) {
    const text = typeof exec.arguments === "string" ? exec.arguments : JSON.stringify(exec.arguments ?? {});
    const call = { session: session.id, name: exec.name.slice(0, 200), arguments: bounded(text), started: Date.now() };
    const begun = { call };
    running.set(exec, begun);
    return begun;
  }
  function refusalOfStopped(exec) {
    const stopped = exec.agent && sessions.of(exec.agent.session).turn.stoppedCall;
    if (!exec.agent || stopped?.id !== exec.callId) return void 0;
    sessions.of(exec.agent.session).turn.stoppedCall = void 0;
    begin(exec, exec.agent).refused = true;
    return stopped.refusal;
  }
  async function refusalOf(exec) {
    const agent = judgedAgent(exec);
    const connection = engine.connectionFor("tools/pre-execute");
    if (!agent || !connection) return void 0;
    const begun = begin(exec, agent);
    const verdict = await sessions.of(agent.session).turn.waits.wait(connection.request("tool/before", begun.call));
    const remedy = sound(verdict?.remedy);
    if (!remedy?.refusal) return void 0;
    begun.refused = true;
    begun.notice = sessions.apply(agent, connection, remedy);
    if (remedy.log) say(remedy.log);
    return remedy.refusal;
  }
  async function noteOn(exec, result, decision) {
    const agent = judgedAgent(exec);
    if (!agent) return void 0;
    const { call, refused, notice } = running.get(exec) ?? begin(exec, agent);
    const connection = engine.connectionFor("tools/post-execute");
    if (refused || !connection) return notice;
    const asked = connection.request("tool/after", {
      ...call,
      ended: Date.now(),
      // Two screenshots are two results.
      content: bounded(result.content.map((block) => block.text ?? JSON.stringify(block)).join("\n")),
      isError: result.isError,
      reminded: decision.additionalContexts?.some(isDshReminder),
      concludesTurn: result.concludesTurn
    });
    const remedy = sound((await sessions.of(agent.session).turn.waits.wait(asked))?.remedy);
    if (remedy?.log) say(remedy.log);
    return remedy && sessions.apply(agent, connection, remedy);
  }
  const passOn2 = (error) => void reportFault("judging a tool call", error);
  const first = { global: true, prepend: true };
  ctx.on(
    "tools/pre-execute",
    async (exec, next) => {
      const stopped = refusalOfStopped(exec);
      if (stopped) return { kind: "deny", reason: stopped };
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
    }, TICK_MS).unref();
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
  static from(error) {
    if (error instanceof _Outage) return error;
    const cause = messageOf(error);
    return new _Outage({ en: `the engine could not start: ${cause}`, zh: `引擎无法启动：${cause}` });
  }
};

// plugin/bridge/engine/connection.ts
var FROZEN_AFTER_MS = 1e3;
var HANDSHAKE_WITHIN_MS = 1e4;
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
  #owed = 0;
  #watchdog = new Countdown(
    () => this.fail(new Outage({ en: "the engine does not answer", zh: "引擎没有响应" }))
  );
  constructor(path, { dshHome, env }, listener) {
    this.#listener = listener;
    const child = spawn(path, [], {
      // On Windows a working folder cannot be removed, so the engine holds none that anyone would want to.
      cwd: parse(homedir()).root,
      env: { ...env, DSH_HOME: dshHome, REPEAT_GUARD_SETTINGS: fromOurFolder(env.REPEAT_GUARD_SETTINGS) },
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
    if (this.#owed++ === 0) this.#watchdog.start(method === "initialize" ? HANDSHAKE_WITHIN_MS : FROZEN_AFTER_MS);
    try {
      const reply = await this.#client.request(method, params);
      if (typeof reply !== "object" || reply === null) throw this.#garbled();
      return reply;
    } finally {
      if (--this.#owed > 0) this.#watchdog.start(FROZEN_AFTER_MS);
      else this.#watchdog.stop();
    }
  }
  /** The page's requests may wait for a file lock, so their silence says nothing of the engine. */
  async requestForPage(method, params) {
    if (JSON.stringify(params).length > MAX_PAGE_REQUEST_UNITS) {
      throw new Error(`a request may have at most ${MAX_PAGE_REQUEST_UNITS} characters`);
    }
    return this.#client.timeout(PAGE_REPLY_WITHIN_MS).request(`page/${method}`, params, void 0);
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
function places(entry, dshHome, env = process.env) {
  const configured = env.DSH_HOME?.trim() || "~/.dsh";
  return {
    packageRoot: fileURLToPath2(new URL("../..", entry)),
    dshHome: dshHome ?? resolve2(configured.replace(/^~(?=$|[\\/])/, homedir2)),
    platform: process.platform,
    env
  };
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
  const engines = join3(at.dshHome, "repeat-guard", "engines");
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
            en: "this install has no prebuilt engine, and Go is not on PATH. Install the release tarball with `dsh plugin add`, or install Go 1.26 or later and restart dsh",
            zh: "此安装不含预编译的引擎，PATH 中也找不到 Go。请用 `dsh plugin add` 安装发布的压缩包，或安装 Go 1.26 及以上版本后重启 dsh"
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
var Engine = class {
  /** Set while an engine has shaken hands and is running. */
  connection;
  /** The hooks that the latest engine registered for. */
  #hooks = /* @__PURE__ */ new Set();
  #places;
  #host;
  #memos = /* @__PURE__ */ new Map();
  #stopping = new AbortController();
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
  /** Resolves when the engine is ready or has failed, or when dsh should wait no longer. */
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
    this.connection = void 0;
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
  async #launch(located) {
    let path;
    let connection;
    try {
      path = await locateEngine(this.#places, this.#stopping.signal);
      if (this.stopped) return;
      located?.();
      connection = new Connection(path, this.#places, {
        remember: (session, memo) => this.remember(session, memo),
        lost: (outage) => this.#lost(outage)
      });
      this.#process = connection;
      const memos = Object.fromEntries(this.#memos);
      const reply = await connection.request("initialize", { protocol: manifest_default.protocol, ...this.#host, memos });
      requireSameMajor(reply.protocol);
      this.#hooks = new Set(reply.hooks);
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
function requireSameMajor(theirs) {
  const ours = manifest_default.protocol;
  if (String(theirs).split(".")[0] === ours.split(".")[0]) return;
  throw new Outage({
    en: `protocol mismatch: the bridge speaks ${ours} and the engine speaks ${theirs}; reinstall the plugin and restart dsh`,
    zh: `协议版本不一致：桥接层为 ${ours}，引擎为 ${theirs}。请重新安装插件并重启 dsh`
  });
}

// plugin/bridge/index.ts
var name = "dsh-repeat-guard-go";
async function apply(ctx) {
  try {
    const engine = new Engine(
      places(import.meta.url, ctx.get("dshHomePath")?.(), trustedEnvironment(ctx)),
      hostFacts(ctx)
    );
    ctx.effect(() => () => engine.stop());
    const bridge = {
      ctx,
      engine,
      batcher: new Batcher(),
      routes: new Routes(ctx),
      sessions: new Sessions(ctx, engine)
    };
    bridge.sessions.subscribe();
    guardStreams(bridge);
    guardTools(bridge);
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
