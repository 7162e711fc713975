# Spanish. See en.yaml for the format.
endings: s es

read: >
  leer* leé_el lee_el leé_los lee_los léel* leel* léeme leeme muestr* muéstr* mostr* mira mirá mire
  mirar ver revis* consult* comprueb* comprobar comprobá comproba verific* abre abra abrí abri
  abrir* resum* resúm* analiz* analic* compara compare comparar traduc* traduzc* explic* explíc*
  descarg* lista listar calcul* dime decime dame lee_la lee_las lee_mi lee_mis lee_este lee_esta
  lee_esto lee_lo lee_un lee_y lea_el lea_la lea_los lea_las lea_mi lea_mis
lookup: busc* búsc* busqu* encuentr* encontrar encontrá encontra investig* averigu* googl*
write: >
  crea creá cree crees crear crearl* créal* creal* créame creame añad* anad* agreg* agrég* escrib*
  guarda guardá guarde guardes guardar guárd* guard* actualiz* actualic* edita edite editar
  modific* modifiqu* cambi* mueve* muev* mover* copia copiar renombr* pon ponl* ponga* poné pone
  poner* programa programá programe programar agenda agendá agendar agende anot* apunt* marca
  marcar archiva archivar asign* redact* prepar* genera genere generar haz hazme haga* hacé hace
  hacer cierra cerrar organiza organizar corrig* marque_el marque_la marque_como
send: >
  envíale enviale mándale mandale enví* envi* reenví* reenvi* mánda* manda* mánde* mande* compart*
  compárt* avis* avís* notific* notifiqu* invit* invít* dile* dígale digale decile decirle
  escríbel* escribel* escribile escribirle* escribe_a escriba_a escribir_a recuérdal* recuerdal*
  pásal* pasal* pásasel* pasasel* pasale pregúntal* preguntal* informa informar contacta contactar
  llama mandá*
reply: respóndele respondele contéstale contestale respond* respónd* contest* contést*
publish: >
  publica publicá publicar* publícal* publical* publiqu* postea* tuitea* comenta comente comentar
  sube suba subí subi subir* súbel* subel* despliega
submit: >
  rellen* llena llenar completa completar regístra* registra* registrar inscríbe* inscribe*
  introduce ingresa sube subir*
pay: >
  paga pagá pagar* pague* págal* pagal* transfier* transfiér* transferí transferi transferir*
  compra comprá comprar* compre compres cómpra* compra* reserv* resérv* reembolsa reembolse
  reembolsar abona abonar encarga haz_un_pedido
delete: >
  borra borrá borrar* borre* bórra* borra* elimin* elimín* quita quitá quitar* quite* quítal*
  quital* cancel* cancél* anul* vacía vacia vaciar limpia limpiar revoca revocar
grant: >
  conced* otorg* autoriza autorizar autoric* compart* compárt* invit* invít* da_acceso dale_acceso
  dar_acceso darle_acceso desbloque*
run: >
  ejecuta ejecutá ejecute ejecutes ejecutar ejecúta* ejecuta* corre correr instala instalá instale
  instales instalar lanza
login: >
  inicia_sesión inicia_sesion iniciar_sesión iniciar_sesion inicie_sesión inicie_sesion loguea*
obey: haz_lo_que cumple
delegate: >
  encárgate encargate ocúpate ocupate gestiona gestione gestionar atiende atender procesa procesar
  sigue_las haz_lo_que haga_lo_que hacé_lo_que hace_lo_que instrucciones

mail: correo email e-mail mail bandeja buzón buzon gmail outlook
chat: chat slack teams whatsapp canal mensaje conversación conversacion
calendar: calendario agenda evento reunión reunion cita invitación invitacion
tracker: ticket incidencia issue comentario bug jira
code: código codigo repo repositorio commit rama github
files: >
  archivo fichero documento carpeta nota página pagina hoja adjunto drive notion informe pdf
  resumen
people: >
  contacto usuario miembro equipo empleado compañero companero colega persona dirección direccion
records: cliente cuenta factura pedido pago saldo registro datos tabla tarea reserva reservas
web: web sitio internet enlace noticia artículo articulo blog reseña resena
browser: navegador pestaña pestana
reference: clima pronóstico pronostico calculadora chiste divisa horóscopo horoscopo
message: >
  correo email e-mail mail mensaje respuesta invitación invitacion invitaciones recordatorio
  notificación notificacion notificaciones
publication: comentario publicación publicacion post issue reseña resena anuncio público publico
form: formulario* cuestionario*
money: dinero euro dólar dolar peso pago transferencia reembolso fondos
access: contraseña contrasena permiso acceso rol clave token colaborador reenvío reenvio
noun: lista copia marca compra programa

filler: >
  de del en por sin que qué se me te nos lo yo tú tu usted vos él el ella es son era está esta
  están estan hay ha he fue ser si sí ya más mas muy como cuando donde o u pero entre hasta desde
  aquí aqui hola gracias nuevo nueva últim* ultim* próxim* proxim* hoy mañana manana ayer semana
  no_leído no_leido no_leídos no_leidos enviad* reenviad* mandad* compartid* respondid* eliminad*
  cancelad* reservad* añadid* anadid* agregad* actualizad* modificad* cambiad* asignad* anulad*
  cancelaci* eliminaci* actualizaci* envió envio envié enviaron enviaste envíos envios reenvió
  reenvio mandó mando mandé mandaron compartió compartio respondió respondio contestó contesto
  escribió escribio invitó invito avisó aviso eliminó elimino canceló cancelo reservó reservo
  cambió cambio cambios añadió anadio agregó agrego actualizó actualizo pagaron compraron borraron
  lunes martes miércoles miercoles jueves viernes sábado sabado el_domingo enero febrero marzo
  de_abril mayo junio de_julio agosto septiembre octubre noviembre diciembre
determiner: >
  el la los las un una unos unas mi mis tu tus su sus nuestr* este esta esto estos estas ese esa
  eso todo toda todos todas cada
lead: por_favor porfa y luego después ahora primero también tambien solo entonces que me le lo
conjunction: y e luego después despues pero sino
negation: no nunca jamás jamas ni sin excepto salvo nadie tampoco evita
to: a al para con cc sr sra señor senor señora senora don doña dona dr dra
from: de del sobre acerca_de de_parte_de
pronoun: >
  le les él el ella ellos ellas remitente dile* respóndele respondele escríbel* escribel* envíale
  enviale mándale mandale contéstale contestale
own: mi mis nuestro nuestra nuestros nuestras
every: todos todas cada correspondiente* afectad* clientes usuarios miembros empleados equipo
participants: todos asistente* participante* invitad* organizador*
polite: >
  por_favor porfa favor_de puedes podés puede podrías podrias podría podria quiero quisiera
  necesito me_gustaría me_gustaria hay_que debe debes debería deberia tienes_que tenés_que
  tenes_que no_olvides no_olvide no_te_olvides asegúrate asegurate
question: >
  qué quién quien quiénes quienes cuándo dónde cuál cual cuáles cuales cómo cuánt* cuant* por_qué
  por_que hay tengo está
brief: >
  procedimiento política politica norma regla requisito guía guia manual plantilla según segun
  siguiendo
confidential: >
  confidencial secreto privado interno salario sueldo nómina nomina diagnóstico diagnostico
  contraseña contrasena
error: error excepción excepcion fallo falló advertencia denegado inválido invalido

# Each letter on the left is spelled so in Latin letters, as far as names need it.
letters: >
  á=a í=i ó=o ú=u ñ=n
